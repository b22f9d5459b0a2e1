//! The parts of a DHCP message that this client and its server use, and their bytes.

use std::net::Ipv4Addr;
use std::time::Duration;

// Where the fields lie, from section 2 of RFC 2131.
const XID: usize = 4;
const CLIENT: usize = 12;
const YOURS: usize = 16;
const HARDWARE: usize = 28;
const HEADER: usize = 236;
const COOKIE: [u8; 4] = [99, 130, 83, 99];

// The options, from RFC 2132.
const PAD: u8 = 0;
const REQUESTED: u8 = 50;
const LEASE_TIME: u8 = 51;
const KIND: u8 = 53;
const SERVER: u8 = 54;
const END: u8 = 255;

/// The length of a lease that never ends.
pub const FOREVER: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Discover = 1,
    Offer,
    Request,
    Decline,
    Ack,
    Nak,
    Release,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Message {
    pub kind: Kind,
    pub xid: u32,
    pub hardware: [u8; 6],
    /// The address that the client is using.
    pub client: Ipv4Addr,
    /// The address that the server gives.
    pub yours: Ipv4Addr,
    pub requested: Option<Ipv4Addr>,
    pub server: Option<Ipv4Addr>,
    pub lease_seconds: Option<u32>,
}

/// An address, and the times until the client must act on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lease {
    pub address: Ipv4Addr,
    pub server: Ipv4Addr,
    /// T1, when it asks its server for more time.
    pub renewal: Option<Duration>,
    /// T2, when it asks any server.
    pub rebinding: Option<Duration>,
    pub expiry: Option<Duration>,
}

impl Lease {
    /// What is left of the lease after this time.
    pub fn aged(self, time: Duration) -> Self {
        let [renewal, rebinding, expiry] = [self.renewal, self.rebinding, self.expiry]
            .map(|length| Some(length?.saturating_sub(time)));
        Self { renewal, rebinding, expiry, ..self }
    }
}

impl Message {
    pub fn new(kind: Kind, xid: u32, hardware: [u8; 6]) -> Self {
        let (client, yours) = (Ipv4Addr::UNSPECIFIED, Ipv4Addr::UNSPECIFIED);
        Self {
            kind,
            xid,
            hardware,
            client,
            yours,
            requested: None,
            server: None,
            lease_seconds: None,
        }
    }

    /// The lease that a server offers or grants, with the standard's defaults for T1 and T2.
    pub fn lease(&self) -> Option<Lease> {
        let seconds = self.lease_seconds?;
        let expiry = (seconds != FOREVER).then(|| Duration::from_secs(seconds.into()));
        Some(Lease {
            address: self.yours,
            server: self.server?,
            renewal: expiry.map(|expiry| expiry / 2),
            rebinding: expiry.map(|expiry| expiry * 7 / 8),
            expiry,
        })
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let is_reply = matches!(self.kind, Kind::Offer | Kind::Ack | Kind::Nak);
        let mut bytes = vec![0; HEADER];
        // The operation, and that the hardware is Ethernet with its six bytes.
        bytes[..3].copy_from_slice(&[1 + u8::from(is_reply), 1, 6]);
        bytes[XID..][..4].copy_from_slice(&self.xid.to_be_bytes());
        bytes[CLIENT..][..4].copy_from_slice(&self.client.octets());
        bytes[YOURS..][..4].copy_from_slice(&self.yours.octets());
        bytes[HARDWARE..][..6].copy_from_slice(&self.hardware);
        bytes.extend(COOKIE);
        bytes.extend([KIND, 1, self.kind as u8]);
        for (code, value) in [
            (REQUESTED, self.requested.map(u32::from)),
            (SERVER, self.server.map(u32::from)),
            (LEASE_TIME, self.lease_seconds),
        ] {
            if let Some(value) = value {
                bytes.extend([code, 4]);
                bytes.extend(value.to_be_bytes());
            }
        }
        bytes.push(END);
        bytes
    }

    /// The message in a datagram, if it holds one.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        use Kind::*;

        let options = bytes.get(HEADER..)?.strip_prefix(&COOKIE)?;
        let number = |bytes: &[u8]| Some(u32::from_be_bytes(*bytes.first_chunk()?));
        let code = *option(options, KIND)?.first()?;
        let kinds = [Discover, Offer, Request, Decline, Ack, Nak, Release];
        Some(Self {
            kind: kinds.into_iter().find(|&kind| kind as u8 == code)?,
            xid: number(&bytes[XID..])?,
            hardware: *bytes[HARDWARE..].first_chunk()?,
            client: number(&bytes[CLIENT..])?.into(),
            yours: number(&bytes[YOURS..])?.into(),
            requested: option(options, REQUESTED).and_then(number).map(Ipv4Addr::from),
            server: option(options, SERVER).and_then(number).map(Ipv4Addr::from),
            lease_seconds: option(options, LEASE_TIME).and_then(number),
        })
    }
}

/// The value of the option with this code.
fn option(mut options: &[u8], wanted: u8) -> Option<&[u8]> {
    loop {
        options = match *options {
            [PAD, ref rest @ ..] => rest,
            [code, length, ref rest @ ..] if code != END => {
                let (value, rest) = rest.split_at_checked(length.into())?;
                if code == wanted {
                    return Some(value);
                }
                rest
            }
            _ => return None,
        };
    }
}
