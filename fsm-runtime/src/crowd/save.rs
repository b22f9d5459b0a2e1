//! A crowd as serde sees it. `docs/crowd.md` describes the format.

use alloc::vec::Vec;

use serde::de::Error;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::agent::{Agent, NEVER, Sleeper};
use super::ids::Ids;
use super::{AgentId, Crowd};
use crate::Machine;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Crowd")]
struct Saved<Agents> {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    /// The clock decides the buckets, and so the order of later frames.
    clock: u64,
    agents: Agents,
    vacant: Vec<AgentId>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Agent")]
struct SavedAgent<M, D> {
    id: AgentId,
    slept: u64,
    machine: M,
    data: D,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(D::Error::custom(format_args!(
            "the crowd was saved in format {other}, and this release reads format {VERSION}"
        ))),
    }
}

struct Agents<'a, M, D>(&'a Crowd<M, D>);

impl<M: Serialize, D: Serialize> Serialize for Agents<'_, M, D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let crowd = self.0;
        let mut agents = serializer.serialize_seq(Some(crowd.len()))?;
        for (agent, since) in crowd.agents() {
            agents.serialize_element(&SavedAgent {
                id: crowd.ids.id(agent.slot),
                slept: crowd.now - since,
                machine: &agent.machine,
                data: &agent.data,
            })?;
        }
        agents.end()
    }
}

impl<M: Serialize, D: Serialize> Serialize for Crowd<M, D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = Saved {
            version: VERSION,
            clock: self.now,
            agents: Agents(self),
            vacant: self.ids.vacant().collect(),
        };
        saved.serialize(serializer)
    }
}

impl<'de, M: Machine + Deserialize<'de>, D: Deserialize<'de>> Deserialize<'de> for Crowd<M, D> {
    fn deserialize<De: Deserializer<'de>>(deserializer: De) -> Result<Self, De::Error> {
        let saved = Saved::<Vec<SavedAgent<M, D>>>::deserialize(deserializer)?;
        let now = saved.clock;
        if now == NEVER {
            return Err(Error::custom("the crowd's clock is out of range"));
        }
        let living: Vec<_> = saved.agents.iter().map(|agent| agent.id).collect();
        let ids = Ids::restore(&living, &saved.vacant).map_err(|id| {
            let id = id.to_bits();
            Error::custom(format_args!("agent id {id} is repeated or out of range"))
        })?;
        let mut crowd = Self { ids, now, ..Self::new() };
        for saved in saved.agents {
            let Some(since) = now.checked_sub(saved.slept) else {
                return Err(Error::custom(format_args!(
                    "agent {} has slept for longer than the crowd's clock has run",
                    saved.id.to_bits()
                )));
            };
            let agent = Agent::new(saved.machine, saved.data, saved.id.slot);
            let mut sleeper = Sleeper { agent, since };
            // The program that loads the save may have given the sleeper's state a timer, a
            // condition or an `update` hook. These have no claim to the time before they existed.
            if sleeper.due() <= now {
                sleeper.skip_to(now);
            }
            crowd.put(sleeper.agent, sleeper.since);
        }
        crowd.ids.apply_notes();
        Ok(crowd)
    }
}

// One number, so that an id can be the key of a JSON map.
impl Serialize for AgentId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.to_bits())
    }
}

impl<'de> Deserialize<'de> for AgentId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bits = u64::deserialize(deserializer)?;
        Self::from_bits(bits).ok_or_else(|| Error::custom(format_args!("{bits} is no agent's id")))
    }
}
