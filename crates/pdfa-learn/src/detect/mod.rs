//! Anomaly detection at a chosen false-alarm rate.
