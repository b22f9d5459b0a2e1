/// What became of an event, or of a stretch of time.
///
/// The variants are ordered by how much happened, so `a.max(b)` sums up two calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Outcome {
    /// No row took it.
    Ignored,
    /// A `=> defer` row kept it, to offer it again after the next transition.
    Deferred,
    /// Only rows without a target took it.
    Handled,
    /// A row with a target fired.
    Transitioned,
}
