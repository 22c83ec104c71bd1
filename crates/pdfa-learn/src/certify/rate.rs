//! Confidence limits on a probability, from Chernoff's bound.

/// So many hits in so many independent trials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rate {
    pub(crate) hits: f64,
    pub(crate) trials: f64,
}

impl Rate {
    pub(crate) fn observed(self) -> f64 {
        if self.trials > 0.0 { self.hits / self.trials } else { 0.0 }
    }

    /// The true probability is above this with a chance of at most `exp(-nats)`.
    pub(crate) fn upper(self, nats: f64) -> f64 {
        self.limit(1.0, nats)
    }

    /// The true probability is below this with a chance of at most `exp(-nats)`.
    pub(crate) fn lower(self, nats: f64) -> f64 {
        self.limit(0.0, nats)
    }

    /// Minus the log of Chernoff's bound on straying this far from `probability`.
    pub(crate) fn evidence_against(self, probability: f64) -> f64 {
        let term = |count: f64, p: f64| {
            if count > 0.0 { count * (count / (self.trials * p)).ln() } else { 0.0 }
        };
        term(self.hits, probability) + term(self.trials - self.hits, 1.0 - probability)
    }

    /// The largest frequency below the observed one that, in as many trials, is more than `nats`
    /// of evidence against it. Zero if there is none.
    pub(crate) fn refuting_frequency(self, nats: f64) -> f64 {
        let (mut rare, mut common) = (0.0, self.observed());
        for _ in 0..20 {
            let middle = f64::midpoint(rare, common);
            let seen = Self { hits: middle * self.trials, ..self };
            *if seen.evidence_against(self.observed()) > nats { &mut rare } else { &mut common } =
                middle;
        }
        rare
    }

    fn limit(self, mut rejected: f64, nats: f64) -> f64 {
        let mut plausible = self.observed();
        for _ in 0..40 {
            let middle = plausible.midpoint(rejected);
            *if self.evidence_against(middle) > nats { &mut rejected } else { &mut plausible } =
                middle;
        }
        rejected
    }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, Discrete};

    use super::Rate;

    #[test]
    fn limits_fail_no_more_often_than_they_claim() {
        for (trials, p) in [(1, 0.5), (10, 0.3), (200, 0.01), (200, 0.5), (1000, 0.998)] {
            let law = Binomial::new(p, trials).unwrap();
            let chance = |fails: &dyn Fn(Rate) -> bool| -> f64 {
                let rate = |hits| Rate { hits: hits as f64, trials: trials as f64 };
                (0..=trials).filter(|&hits| fails(rate(hits))).map(|hits| law.pmf(hits)).sum()
            };
            assert!(chance(&|rate| rate.upper(3.0) < p) <= (-3f64).exp());
            assert!(chance(&|rate| rate.lower(3.0) > p) <= (-3f64).exp());
        }
        let none = Rate { hits: 0.0, trials: 100.0 };
        assert!((none.upper(3.0) - (1.0 - (-0.03f64).exp())).abs() < 1e-9);
        let nothing = Rate { hits: 0.0, trials: 0.0 };
        assert_eq!((nothing.lower(3.0), nothing.upper(3.0)), (0.0, 1.0));
    }
}
