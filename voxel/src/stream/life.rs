//! The life of a streamed chunk.

use fsm_runtime::fsm;

fsm! {
    /// Where a streamed chunk is, and whether a save holds it: see
    /// [`Streamer::life`](super::Streamer::life).
    ///
    /// The streamer does what this machine decides, and the compiler has checked that no order of
    /// events drops a change or reads over one.
    pub machine ChunkLife {
        states {
            /// A viewer is near, or was a moment ago.
            parallel Tracked {
                /// Where the blocks are.
                Place {
                    /// Not in memory, and not needed.
                    Unloaded,
                    /// Waiting for a worker.
                    Wanted,
                    /// A worker is looking in the file.
                    Loading,
                    /// The file does not have it, so a worker is making it.
                    Generating,
                    /// It could not be read. It is tried again after each save.
                    Unreadable,
                    /// In the world.
                    Ready,
                    /// Out of the world, and kept in memory until a save holds it.
                    Parked,
                },
                /// What the file lacks.
                Changes {
                    /// Nothing.
                    Clean,
                    /// Changes that no save has been given.
                    Dirty,
                    /// Changes that are on their way to the disk.
                    Saving,
                },
            },
        }
        events {
            /// A viewer is in range.
            Approached,
            /// No viewer is near.
            Left,
            /// A worker was asked for it.
            Dispatched,
            /// The file has no such chunk.
            Absent,
            /// The worker has delivered it.
            Arrived,
            /// The worker could not.
            Failed,
            /// It is time to try again.
            Retry,
            /// The game has put a chunk there itself.
            Inserted,
            /// The world has changes to it.
            Edited,
            /// A save has taken a copy.
            SaveBegan,
            /// That save is on the disk.
            Committed,
            /// That save has failed.
            SaveFailed,
        }
        transitions {
            Unloaded + Approached                             => Wanted;
            Wanted + Dispatched                               => Loading;
            Loading + Absent                                  => Generating;
            Loading | Generating + Arrived                    => Ready;
            Loading | Generating + Failed                     => Unreadable;
            Unreadable + Retry                                => Wanted;
            Wanted | Loading | Generating | Unreadable + Left => Unloaded;
            Ready + Left if is_in!(Clean)                     => Unloaded;
            Ready  + Left                        => Parked;
            Parked + Approached                  => Ready;
            Parked + Committed if is_in!(Saving) => Unloaded;
            Place  + Inserted                    => Ready;

            Clean | Saving + Edited if is_in!(Ready) => Dirty;
            Dirty          + SaveBegan               => Saving;
            Saving         + Committed               => Clean;
            Saving         + SaveFailed              => Dirty;
        }
        checks {
            // A change leaves memory only once a commit holds it.
            never(Unloaded, Dirty);
            never(Unloaded, Saving);
            // The file is not read while it is behind.
            never(Loading, Dirty);
            never(Loading, Saving);
            // Nothing is written over a chunk that could not be read.
            never(Unreadable, Dirty);
            // Memory is given back, and no chunk gets stuck.
            never(Parked, Clean);
            can_always_reach(Unloaded);
            can_always_reach(Ready);
        }
    }
}
