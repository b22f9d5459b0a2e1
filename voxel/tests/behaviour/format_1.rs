//! A world that 0.1.0 saved in the middle of play. It stands for users' files, so it is never made
//! again.
//!
//! A relay along 25 probes had used up its budget. Behind it waited a hook's write, a new door's
//! look around and a notice for a probe. An event and a write waited for a chunk that was not
//! loaded, and an oven had half a second to go.

use std::time::Duration;

use voxel::store::{Store, Values};
use voxel::{IVec3, ivec3};

use crate::machines::*;

#[test]
fn it_opens_whole_and_goes_on_also_after_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world");
    std::fs::write(&path, include_bytes!("mid-play-format-1.world")).unwrap();
    let store = Store::open(path).unwrap();
    assert!(store.check_with(world().0.registry().clone(), |_, _| {}).unwrap().is_empty());

    for _ in 0..2 {
        let (mut world, blocks) = world();
        store.load_all(&mut world).unwrap();
        store.save(&mut world, Values::new()).unwrap();
        assert_eq!((world.time().as_millis(), world.waiting_changes()), (1500, 6));
        assert_eq!(store.value("score").unwrap(), Some(3));

        world.update(Duration::from_millis(500));
        let probe = |x| world.tile::<Probe>(ivec3(x, 0, 0)).unwrap();
        assert!((0..25).all(|x| probe(x).notes == [x as u32]));
        assert_eq!(
            (&probe(200).notes[..], &probe(2).heard[..]),
            (&[77][..], &[ivec3(2, 1, 0)][..])
        );
        assert_eq!([[3, 9, 3], [200, 9, 0]].map(|pos| world.get(pos.into())), [blocks.stone; 2]);
        assert!(world.state::<Door>(ivec3(6, 5, 5)).unwrap().is_in(DoorId::On));
        assert_eq!(world.tile::<Oven>(5 * IVec3::Y).unwrap().loaves, 1);
        assert_eq!(world.waiting_changes(), 0);
    }
}
