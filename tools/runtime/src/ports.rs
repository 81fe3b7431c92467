use std::{collections::BTreeMap, path::Path};

use counterfoil_commands::{effects::Port, private};
use counterfoil_connectors::{Connector, erp::ErpPort, mail::MailFolder, sandbox::Sandbox, screener::ListScreener};
use counterfoil_models::{ModelPort, Settings};

use crate::{Result, Writer};

/// The connector behind each port.
pub struct Ports(pub BTreeMap<Port, Box<dyn Connector>>);

impl Writer {
    /// The parts that the book is connected to, and the embedded defaults for the rest, which keep their files in
    /// `folder`.
    pub fn ports(&self, folder: &Path) -> Result<Ports> {
        let settings = self
            .book()?
            .parts
            .get(&Port::Model)
            .map(|&address| private::load::<Settings>(self.blobs(), address))
            .transpose()?;
        let connected = settings.map(|settings| (settings.clone(), (self.world.models)(settings)));
        let ports: [(_, Box<dyn Connector>); _] = [
            (Port::Erp, Box::new(ErpPort::new(Box::new(Sandbox::of_book(folder))))),
            (Port::Mail, Box::new(MailFolder::of_book(folder))),
            (Port::Model, Box::new(ModelPort { registry: self.world.registry.clone(), connected })),
            (Port::Screener, Box::new(ListScreener::default())),
        ];
        Ok(Ports(ports.into()))
    }
}
