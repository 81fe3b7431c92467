//! What any ERP must do. Each case runs on the real connector and on the sandbox.

use counterfoil_commands::{
    Date,
    effects::Trouble,
    supplier::Blocks::{Everything, Payments, Purchases},
};
use counterfoil_connectors::erp::{Change, ErpSupplier, Health, InvoiceField};

use crate::world::*;

macro_rules! on_both {
    ($($case:ident),* $(,)?) => {$(
        mod $case {
            #[test]
            fn erpnext() {
                super::$case(&mut super::OverHttp::new());
            }

            #[test]
            fn sandbox() {
                super::$case(&mut super::InSandbox::new());
            }
        }
    )*};
}

on_both!(
    a_created_supplier_is_read_back,
    any_name_can_be_created_and_held,
    linking_changes_nothing_else,
    nothing_is_written_for_an_unknown_supplier,
    a_standing_decides_whether_an_order_passes,
    an_order_is_read_back_and_found_after_a_hold,
    the_same_file_and_letter_go_once_for_each_effect,
    a_transfer_moves_only_stock_that_is_there,
    a_correction_needs_the_version_that_was_read,
    a_paid_invoice_can_only_be_held,
    a_working_erp_fails_no_check,
);

fn a_created_supplier_is_read_back(world: &mut dyn World) {
    let expected = ErpSupplier {
        record: world.with_supplier(),
        name: "Kestrel Closures".into(),
        tax_id: Some("00-1234567".into()),
        key: Some(KEY.into()),
        ..ErpSupplier::default()
    };
    assert_eq!(world.reader().supplier(KEY).unwrap().as_ref(), Some(&expected));
    assert_eq!(world.reader().supplier("book-S-2").unwrap(), None);
    assert_eq!(world.attempt(&write("another effect", create(KEY, "Kestrel"))).unwrap(), expected.record);
    assert_eq!(world.reader().suppliers().unwrap(), [expected]);
}

fn any_name_can_be_created_and_held(world: &mut dyn World) {
    let names = ["Søren & Co A/S", "100% \"Örtel\" #1?", "c/o Tern/", "c/o Tern", "New Supplier Ltd", "Twin", "TWÍN"];
    for (at, name) in names.into_iter().enumerate() {
        let key = format!("book-S-{at}");
        let record = world.apply(name, create(&key, name)).unwrap();
        let mut hold = standing(Some(Payments), false);
        if let Change::SetStanding { supplier, .. } = &mut hold {
            supplier.clone_from(&key);
        }
        assert_eq!(world.apply(&key, hold).unwrap(), record);
        let found = world.reader().supplier(&key).unwrap().unwrap();
        assert_eq!((found.name.as_str(), found.blocks), (name, Some(Payments)));
    }
    assert_eq!(world.reader().suppliers().unwrap().len(), names.len());
}

fn linking_changes_nothing_else(world: &mut dyn World) {
    let record = world.add_supplier("Æble Kasser A/S", true);
    let before = world.reader().suppliers().unwrap().remove(0);
    assert_eq!((before.blocks, before.has_our_standing), (Some(Everything), false));
    assert_eq!(world.apply("link", link(KEY, &record)).unwrap(), record);
    for refused in [link("book-S-2", &record), link("book-S-2", "Nobody")] {
        assert_eq!(world.apply("refused", refused).unwrap_err().trouble, Trouble::Rejected);
    }
    assert_eq!(world.reader().suppliers().unwrap(), [ErpSupplier { key: Some(KEY.into()), ..before }]);
}

fn nothing_is_written_for_an_unknown_supplier(world: &mut dyn World) {
    for change in [attach("a.pdf"), mail("a@example.com", "s", "b"), standing(None, false), order()] {
        assert_eq!(world.apply("effect", change).unwrap_err().message, "it has no such supplier");
    }
}

fn a_standing_decides_whether_an_order_passes(world: &mut dyn World) {
    world.with_supplier();
    let table = [
        (Some(Purchases), false, false),
        (Some(Payments), false, true),
        (Some(Everything), false, false),
        (None, true, false),
        (None, false, true),
    ];
    for (at, (blocks, is_retired, passes)) in table.into_iter().enumerate() {
        world.apply(&format!("standing {at}"), standing(blocks, is_retired)).unwrap();
        let found = world.reader().suppliers().unwrap().remove(0);
        assert_eq!((found.blocks, found.is_disabled, found.has_our_standing), (blocks, is_retired, true));
        let trouble = world.apply(&format!("order {at}"), order()).err().map(|failure| failure.trouble);
        assert_eq!(trouble, (!passes).then_some(Trouble::Rejected), "row {at}");
    }
    assert_eq!(world.reader().orders(Date::FIRST).unwrap().len(), 2);
}

fn an_order_is_read_back_and_found_after_a_hold(world: &mut dyn World) {
    let (supplier, record) = (world.with_supplier(), world.apply("order", order()).unwrap());
    world.apply("hold", standing(Some(Everything), false)).unwrap();
    assert_eq!(world.attempt(&write("order", order())).unwrap(), record);
    let [read] = world.reader().orders(date("2024-05-02")).unwrap().try_into().unwrap();
    assert_eq!((read.record, read.supplier, read.date, read.lines), (record, supplier, date("2024-05-02"), lines()));
    assert_eq!(world.reader().orders(Date::LAST).unwrap(), []);
}

fn the_same_file_and_letter_go_once_for_each_effect(world: &mut dyn World) {
    world.with_supplier();
    assert_ne!(world.apply("a", attach("coi.pdf")).unwrap(), world.apply("b", attach("coi.pdf")).unwrap());
    let letter = || mail("ap@example.com", "Renew", "Please.");
    assert_ne!(world.apply("c", letter()).unwrap(), world.apply("d", letter()).unwrap());
}

fn a_transfer_moves_only_stock_that_is_there(world: &mut dyn World) {
    world.receive_cans(100);
    world.apply("some", transfer(30)).unwrap();
    for quantity in [71, u64::MAX] {
        assert_eq!(world.apply("too many", transfer(quantity)).unwrap_err().trouble, Trouble::Rejected);
    }
    let stock = world.reader().stock().unwrap();
    let stock: Vec<_> = stock.iter().map(|one| (one.sku.as_str(), one.site.as_str(), one.quantity)).collect();
    assert_eq!(stock, [("CAN-330", FINISHED, 30), ("CAN-330", STORES, 70)]);
}

fn a_correction_needs_the_version_that_was_read(world: &mut dyn World) {
    let supplier = world.with_supplier();
    world.add_invoice(&supplier, 12_050);
    let fields = [
        InvoiceField::OnHold(true),
        InvoiceField::Number("A-2".into()),
        InvoiceField::Date(date("2024-02-28")),
        InvoiceField::OnHold(false),
    ];
    for field in fields {
        let (change, stale) = (world.correction(field.clone()), world.correction(field.clone()));
        assert_eq!(world.apply(&format!("{field:?}"), change).unwrap(), world.invoice().record);
        assert_eq!(world.apply("stale", stale).unwrap_err().message, "the invoice has changed since it was read");
    }
    let invoice = world.invoice();
    assert_eq!((invoice.number.as_deref(), invoice.date), (Some("A-2"), date("2024-02-28")));
    assert_eq!(
        (invoice.supplier, invoice.total_hundredths, invoice.outstanding_hundredths),
        (supplier, 12_050, 12_050)
    );
    assert_eq!(world.reader().invoices(date("2024-04-01")).unwrap(), []);
}

fn a_paid_invoice_can_only_be_held(world: &mut dyn World) {
    let supplier = world.with_supplier();
    world.add_invoice(&supplier, 12_049);
    let (before, number) = (world.invoice(), world.correction(InvoiceField::Number("A-2".into())));
    assert!(world.apply("number", number).unwrap_err().message.contains("has been paid"));
    assert_eq!(world.invoice(), before);
    let hold = world.correction(InvoiceField::OnHold(true));
    assert_eq!(world.apply("hold", hold).unwrap(), before.record);
}

fn a_working_erp_fails_no_check(world: &mut dyn World) {
    let checks = world.erp().check();
    assert!(!checks.is_empty() && checks.iter().all(|check| check.health != Health::Failed), "{checks:?}");
}
