use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::Result;
use examples::agents::butler::Butler;
use examples::agents::player::Player;
use examples::agents::soldier::Soldier;
use examples::agents::villager::Villager;
use examples::agents::wanderer::Wanderer;
use examples::blocks::{Chest, Door, DoorId, Furnace};
use examples::village::{Fruit, FruitId, Session, Subject, Tour, cell_of};
use fsm_runtime::chart::Kind;
use voxel::Bounds;

use crate::{FEW, FRAME, assert_nobody_is_inside_a_block};

#[test]
fn in_ten_minutes_every_kind_visits_all_its_states_and_nobody_is_inside_a_block() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut session = Session::open(&folder.path().join("world"), Some(1), FEW)?;
    let village = &mut session.village;
    let mut tour = Tour::new(village);
    let hamlet = village.hamlets()[0].clone();
    let area = Bounds::new(hamlet.site, hamlet.site).grown(40);
    let registry = village.world().registry().clone();
    let fruits = village.world().find(area, |block| registry.state::<Fruit>(block).is_some());

    let mut visited = BTreeMap::<String, BTreeSet<&str>>::new();
    let (mut doors_passed, mut fruits_picked) = (BTreeSet::new(), BTreeSet::new());
    while village.world().time() < Duration::from_secs(600) {
        tour.update(FRAME, village);
        assert_nobody_is_inside_a_block(village);
        let world = village.world();
        for figure in village.figures() {
            visited.entry(format!("{:?}", figure.who.kind)).or_default().insert(figure.state);
            let cell = cell_of(figure.position);
            if world.state::<Door>(cell).is_some_and(|door| door.is_in(DoorId::Open)) {
                doors_passed.insert(cell.to_array());
            }
        }
        let player = village.player().machine.active().map(|state| state.name());
        visited.entry("Player".into()).or_default().extend(player);
        if world.time().as_millis().is_multiple_of(5000) {
            let is_picked =
                |pos| world.state::<Fruit>(pos).is_some_and(|it| !it.is_in(FruitId::Ripe));
            fruits_picked.extend(
                fruits.iter().filter(|(pos, _)| is_picked(*pos)).map(|(pos, _)| pos.to_array()),
            );
        }
    }

    // A state with children is active whenever one of them is.
    for chart in [Villager::CHART, Wanderer::CHART, Soldier::CHART, Butler::CHART, Player::CHART] {
        for state in chart.states.iter().filter(|state| state.kind == Kind::Atomic) {
            assert!(
                visited[chart.name].contains(state.name),
                "no {} was {}",
                chart.name,
                state.name
            );
        }
    }
    assert!(
        doors_passed.len() >= 4 && fruits_picked.len() >= 12,
        "{doors_passed:?} {fruits_picked:?}"
    );
    assert!(!village.world().tile::<Chest>(hamlet.chest).unwrap().items.is_empty());
    assert!(village.world().tile::<Furnace>(hamlet.furnace).unwrap().ingots > 0);
    let furnace = village.inspect(Subject::Block(hamlet.furnace)).unwrap();
    assert!(furnace.trail.iter().any(|step| step.target == "Burning"));
    Ok(())
}
