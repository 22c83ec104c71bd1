//! The PAC learners of Clark and Thollard, and of Palmer and Goldberg.
