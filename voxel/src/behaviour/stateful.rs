//! Blocks whose ids are the configurations of a machine.

use std::any::TypeId;

use fsm_runtime::chart::Kind;
use fsm_runtime::{Enumerable, Inspection, Machine, Outcome, StateId};
use glam::IVec3;
use heck::ToSnakeCase;

use super::{Behaviour, Message, Role};
use crate::{BlockId, Error, Properties, Registry, World};

impl Registry {
    /// Registers a kind of block with one id for each configuration of a machine, and returns that
    /// of the initial one. Such blocks take no more memory than plain ones.
    ///
    /// A state is named `door[hinge=open,power=off]`: each region with its active leaf. Outside
    /// regions the key is `state`.
    ///
    /// # Errors
    /// If the name is malformed or taken, or the registry has no room for all the states.
    pub fn add_stateful<M: Behaviour + Enumerable>(
        &self,
        name: &str,
        mut properties: impl FnMut(&M) -> Properties,
    ) -> Result<BlockId, Error> {
        if M::COUNT > BlockId::LIMIT {
            return Err(Error::TooManyBlocks(name.to_owned()));
        }
        let machines = || (0..M::COUNT).map_while(M::from_index);
        let states = machines()
            .map(|machine| (format!("{name}[{}]", keys(&machine)), properties(&machine)))
            .collect();
        let initial = machines().position(|machine| is_initial(&machine)).unwrap_or_default();
        let inspect = |world: &World, pos| world.state::<M>(pos).as_ref().map(Inspection::of);
        self.add_kind(name, states, initial, Role::of::<M>(deliver::<M>, inspect, None))
    }

    /// The machine that a block stands for, if it is a stateful block of an `M`.
    #[inline]
    pub fn state<M: Behaviour + Enumerable>(&self, block: BlockId) -> Option<M> {
        M::from_index(block.index() - self.first_state_of::<M>(block)?.index())
    }

    /// The block of the same kind in another configuration, if it is a stateful block of an `M`.
    #[inline]
    pub fn with_state<M: Behaviour + Enumerable>(
        &self,
        block: BlockId,
        machine: &M,
    ) -> Option<BlockId> {
        Some(BlockId(self.first_state_of::<M>(block)?.0 + machine.to_index() as u16))
    }

    #[inline]
    fn first_state_of<M: 'static>(&self, block: BlockId) -> Option<BlockId> {
        let role = self.role(block)?;
        (role.machine == TypeId::of::<M>() && role.tile.is_none())
            .then(|| self.first_of_kind(block))
    }
}

impl World {
    /// The machine of the block at a position, if it is a stateful block of an `M`.
    #[inline]
    pub fn state<M: Behaviour + Enumerable>(&self, pos: IVec3) -> Option<M> {
        self.registry().state(self.get(pos))
    }
}

fn deliver<M: Behaviour + Enumerable>(
    world: &mut World,
    pos: IVec3,
    source: IVec3,
    message: Message,
) -> Outcome {
    let block = world.get(pos);
    let (Some(event), Some(mut machine)) =
        (message.into_event::<M>(), world.registry().state::<M>(block))
    else {
        return Outcome::Ignored;
    };
    let outcome = world.at_site(pos, source, |site| machine.on_event(event, site));
    let next = world.registry().with_state(block, &machine).expect("it was read from this block");
    world.place(pos, next).expect("the block is in a loaded chunk");
    outcome
}

fn keys<M: Machine>(machine: &M) -> String {
    let states = M::CHART.states;
    let leaves = machine
        .active()
        .map(StateId::index)
        .filter(|&state| matches!(states[state].kind, Kind::Atomic | Kind::Final));
    let pairs = leaves.map(|leaf| {
        let region = std::iter::once(leaf)
            .chain(M::CHART.ancestors(leaf))
            .find(|&state| is_region::<M>(state));
        let key = region.map_or("state", |region| states[region].name);
        format!("{}={}", key.to_snake_case(), states[leaf].name.to_snake_case())
    });
    pairs.collect::<Vec<_>>().join(",")
}

fn is_region<M: Machine>(state: usize) -> bool {
    let states = M::CHART.states;
    states[state].parent.is_some_and(|parent| states[parent].kind == Kind::Parallel)
}

fn is_initial<M: Machine>(machine: &M) -> bool {
    machine
        .active()
        .map(StateId::index)
        .all(|state| M::CHART.states[state].initial || is_region::<M>(state))
}
