//! Campaigns: many generated cases on many cores or machines, with findings that are kept, triaged and grouped.
//!
//! A [`Campaign`] is the one process that writes its folder. It hands cases to worker processes, which call [`serve`],
//! so that no case can take the campaign down. What a case yields depends on that case alone, and results add up in
//! any order. Hence the findings and their grouping are the same for any number of jobs or shards, and a resumed
//! campaign ends as an unbroken one does. [`merge`] adds up the folders of shards in the same way.

mod accept;
mod artifact;
mod coverage;
mod failures;
mod findings;
mod folder;
mod known;
mod ledger;
mod merge;
mod migration;
mod ownership;
mod plan;
mod queue;
mod ranges;
mod render;
mod results;
mod sample;
mod summary;
mod supervisor;
mod worker;
mod worker_process;

pub use accept::accept;
pub use artifact::{FuzzTarget, artifact_to_ir};
pub use findings::Finding;
pub use merge::merge;
pub use plan::{Plan, Sabotage, Shard};
pub use summary::Summary;
pub use supervisor::{Campaign, CampaignObserver, Progress};
pub use worker::serve;
