//! Prints the page of a small process: `cargo run -p pdfa-report --example draw > shop.html`.

use pdfa_core::{Alphabet, Edge, Pdfa, Row, StateId, SymbolId};
use pdfa_report::{Detail, Outline, PageOptions, model_page};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [browse, pay] = [0, 1].map(SymbolId::new);
    let [shopping, paid] = [0, 1].map(StateId::new);
    let rows = [
        Row::new(0.1, vec![Edge::new(browse, shopping, 0.7), Edge::new(pay, paid, 0.2)]),
        Row::new(1.0, vec![]),
    ];
    let shop = Pdfa::new(Alphabet::from_names(["browse", "pay"]), shopping, rows)?;
    eprintln!("{}", Outline::of(&shop, Detail::default()));
    print!("{}", model_page("shop".as_ref(), &shop, &PageOptions::default())?);
    Ok(())
}
