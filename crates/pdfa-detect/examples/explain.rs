//! Learns what normal sessions look like, and explains the alarms on others.

use pdfa_core::Sample;
use pdfa_detect::Detector;
use pdfa_learn::adaptive::Learner;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sessions = (0..3000).map(|index| format!("open {}close", "write ".repeat(1 + index % 3)));
    let sessions: Vec<String> = sessions.collect();
    let normal = Sample::from_sequences(sessions.iter().map(|session| session.split(' ')));
    let (model, calibration) = pdfa_detect::learn(&normal, &Learner::new())?;
    let mut detector = Detector::new(&model, &calibration, Detector::DEFAULT_RATE)?;

    let mut alphabet = model.alphabet().clone();
    for session in ["open write close", "open write", "open erase close"] {
        let symbols: Vec<_> = session.split(' ').map(|name| alphabet.intern(name)).collect();
        if detector.judge(&symbols).anomaly {
            println!("{session}: {}", detector.explain(&symbols).cause.describe(&alphabet));
        } else {
            println!("{session}: normal");
        }
    }
    Ok(())
}
