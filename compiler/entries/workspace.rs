//! Gives every buffer of a function, and of all that it calls, a place that is known at compile time.
//!
//! A buffer lives as long as a value that may hold it is used, whenever the program frees it. A function asks its
//! caller for *rooms*: the first for its temporaries, and one for each site whose buffer it may return. A site whose
//! buffer a loop carries has several *instances*, and each run of it takes one that is not carried.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::{Effects, calls_import, frees};
use super::holders::{Held, Holders, Outputs, Source};
use crate::arena::{Request, lay_out};
use crate::lir::{Block, DISOWN, Exit, Function, ItemId, Kind, Stmt, Value};

/// Of each room, and each site in one.
pub(super) const ALIGNMENT: u32 = 64;
/// Sums of such sizes stay far from wrapping.
const MOST_BYTES: u64 = 1 << 40;
/// Branches between calls could double the number at each depth.
const MOST_ROOMS: usize = 1 << 14;

/// Why there is no plan, as a clause.
type Obstacle = &'static str;

#[derive(Default)]
pub(super) struct Plans(FxHashMap<ItemId, Result<Plan, Obstacle>>);

pub(super) struct Plan {
    /// The bytes of each.
    pub rooms: Vec<u64>,
    outputs: Outputs,
    placed: Vec<Placed>,
    /// By the address of the statement.
    sites: FxHashMap<usize, Range<usize>>,
    needless_copies: FxHashSet<usize>,
}

pub(super) struct Placed {
    pub home: Home,
    /// Of one instance.
    pub bytes: u64,
    /// The values that loops around the site carry, and that may hold it.
    pub carried: Vec<Value>,
}

#[derive(Clone, Copy)]
pub(super) enum Home {
    Room {
        number: usize,
        offset: u64,
    },
    /// The array of a result.
    Parameter(Value),
}

fn key(stmt: &Stmt) -> usize {
    std::ptr::from_ref(stmt).addr()
}

impl Plan {
    pub fn sites(&self, stmt: &Stmt) -> &[Placed] {
        &self.placed[self.sites[&key(stmt)].clone()]
    }

    /// Whether it copies a buffer to where that lies.
    pub fn is_needless(&self, stmt: &Stmt) -> bool {
        self.needless_copies.contains(&key(stmt))
    }
}

impl Plans {
    /// It is never zero, since C has no such array, and has room to align its start.
    pub fn workspace_bytes(&mut self, entry: ItemId, effects: &Effects<'_>) -> Result<u64, Obstacle> {
        self.add_with_callees(entry, effects);
        let bytes = self.get(entry)?.rooms[0];
        Ok(if bytes == 0 { 1 } else { bytes + u64::from(ALIGNMENT) - 1 })
    }

    pub fn of(&self, item: ItemId) -> &Plan {
        self.get(item).expect("its entry has a plan")
    }

    fn get(&self, item: ItemId) -> Result<&Plan, Obstacle> {
        self.0[&item].as_ref().map_err(|&obstacle| obstacle)
    }

    /// Callees first. A chain of calls may be too long to follow by recursion.
    fn add_with_callees(&mut self, entry: ItemId, effects: &Effects<'_>) {
        let mut pending = vec![(entry, false)];
        while let Some((item, has_callees)) = pending.pop() {
            let function = effects.function(item);
            if has_callees {
                let plan = self.plan(function, effects.program.attributes[item].entry.is_some(), effects);
                self.0.insert(item, plan);
            } else if let std::collections::hash_map::Entry::Vacant(new) = self.0.entry(item) {
                new.insert(Err("it allocates in a recursion"));
                pending.push((item, true));
                function.body.walk(&mut |stmt| {
                    let callees = effects.callees(function, stmt).into_iter();
                    pending.extend(callees.filter(|&callee| effects.uses_heap(callee)).map(|callee| (callee, false)));
                });
            }
        }
    }

    fn plan(&self, function: &Function, is_entry: bool, effects: &Effects<'_>) -> Result<Plan, Obstacle> {
        let mut stmts = Vec::new();
        function.body.walk(&mut |stmt| stmts.push(stmt));
        let (mut sizes, mut sites, mut sources) = (Vec::new(), FxHashMap::default(), FxHashMap::default());
        for &stmt in &stmts {
            let first_site = sizes.len();
            let callee = effects.callees(function, stmt).into_iter().find(|&callee| effects.uses_heap(callee));
            let outputs = match (&stmt.kind, callee) {
                (&Kind::Alloc { align, .. }, _) => {
                    let bytes = function.values.range_of(stmt.args[0]);
                    let most = u64::try_from(bytes.most).ok().filter(|&most| bytes.least >= 0 && most <= MOST_BYTES);
                    sizes.push(
                        most.ok_or("the size of a buffer in it is not static")?
                            + u64::from(align.saturating_sub(ALIGNMENT)),
                    );
                    None
                }
                (Kind::Call(None, _), Some(_)) => return Err("it calls a function that allocates through an address"),
                (_, Some(callee)) => {
                    sizes.extend(&self.get(callee)?.rooms);
                    Some(&self.get(callee)?.outputs)
                }
                _ if calls_import(stmt, DISOWN) => return Err("it keeps a memref in memory"),
                _ => continue,
            };
            sites.insert(key(stmt), first_site..sizes.len());
            sources.insert(std::ptr::from_ref(stmt), Source { first_site, outputs });
        }
        let holders = Holders::of(function, effects, &sources);
        let is_delivery = |stmt: &Stmt| is_entry && (stmt.kind == Kind::Copy || calls_import(stmt, "memmove"));
        let mut given_up = stmts.iter().filter_map(|stmt| match stmt {
            _ if frees(stmt) => Some(stmt.args[0]),
            _ => is_delivery(stmt).then(|| stmt.args[1]),
        });
        if given_up.any(|buffer| holders.get(buffer).contains(&Held::Foreign)) {
            return Err("it frees or returns a buffer that comes from memory or from another object");
        }
        let mut lives =
            Lives { function, holders: &holders, sites: &sites, time: 0, around: Vec::new(), of: Vec::new() };
        lives.block(&function.body)?;

        let mut homes = vec![None; sizes.len()];
        let mut needless_copies = FxHashSet::default();
        for stmt in stmts.iter().filter(|stmt| is_entry && stmt.kind == Kind::Copy) {
            if let [Held::Site(site)] = holders.get(stmt.args[1])[..]
                && function.body.params.contains(&stmt.args[0])
                && function.values.bits(stmt.args[2]) == Some(sizes[site].into())
                && homes[site].is_none()
            {
                homes[site] = Some(Home::Parameter(stmt.args[0]));
                needless_copies.insert(key(stmt));
            }
        }
        let mut outputs = holders.outputs();
        let rooms = place(&sizes, &lives.of, &mut outputs, &mut homes)?;
        let placed = |((bytes, life), home): ((u64, Life), Option<Home>)| Placed {
            home: home.expect("each site has been placed"),
            bytes: instance_bytes(bytes),
            carried: life.carried,
        };
        let placed = sizes.into_iter().zip(lives.of).zip(homes).map(placed).collect();
        Ok(Plan { rooms, outputs, placed, sites, needless_copies })
    }
}

fn instance_bytes(bytes: u64) -> u64 {
    bytes.max(1).next_multiple_of(ALIGNMENT.into())
}

/// Gives the bytes of the rooms. In `outputs`, each site becomes its room.
fn place(
    sizes: &[u64],
    lives: &[Life],
    outputs: &mut Outputs,
    homes: &mut [Option<Home>],
) -> Result<Vec<u64>, Obstacle> {
    let all_instances = |site: usize| match lives[site].carried.len() as u64 {
        0 => sizes[site],
        carried => (carried + 1) * instance_bytes(sizes[site]),
    };
    let mut rooms = vec![0];
    let given = outputs.results.iter_mut().chain(outputs.stored.iter_mut().map(|(_, holds)| holds));
    for held in given.flatten() {
        let Held::Site(site) = *held else { continue };
        let home = homes[site].get_or_insert_with(|| {
            rooms.push(all_instances(site));
            Home::Room { number: rooms.len() - 1, offset: 0 }
        });
        if let Home::Room { number, .. } = *home {
            *held = Held::Site(number);
        }
    }
    let mut temporaries: Vec<_> = (0..sizes.len()).filter(|&site| homes[site].is_none()).collect();
    temporaries.iter().for_each(|&site| homes[site] = Some(Home::Room { number: 0, offset: 0 }));
    temporaries.retain(|&site| all_instances(site) > 0);
    let request =
        |&site: &usize| Request { bytes: instance_bytes(all_instances(site)), life: lives[site].span.clone() };
    let layout = lay_out(&temporaries.iter().map(request).collect::<Vec<_>>());
    for (&site, offset) in temporaries.iter().zip(layout.offsets) {
        homes[site] = Some(Home::Room { number: 0, offset });
    }
    rooms[0] = layout.bytes;
    let fits = rooms.len() <= MOST_ROOMS && rooms.iter().all(|&bytes| bytes <= MOST_BYTES);
    if fits { Ok(rooms) } else { Err("its buffers are too many or too large") }
}

struct Life {
    span: Range<usize>,
    carried: Vec<Value>,
}

/// Finds the life of each site. Time counts statements.
struct Lives<'f> {
    function: &'f Function,
    holders: &'f Holders<'f>,
    sites: &'f FxHashMap<usize, Range<usize>>,
    time: usize,
    /// The blocks that are open and that may run again, each with whether it is a graph's.
    around: Vec<(&'f Block, bool)>,
    of: Vec<Life>,
}

impl<'f> Lives<'f> {
    /// Gives the sites that the block uses.
    fn block(&mut self, block: &'f Block) -> Result<FxHashSet<usize>, Obstacle> {
        let mut used = FxHashSet::default();
        for stmt in &block.stmts {
            self.time += 1;
            for site in self.sites.get(&key(stmt)).cloned().unwrap_or_default() {
                let life = Life { span: self.time..self.time + 1, carried: self.carriers(site)? };
                self.of.push(life);
            }
            if !frees(stmt) {
                stmt.each_operand(&self.function.values, |operand| self.note_use(operand, &mut used));
            }
            self.blocks_of(stmt, &mut used)?;
        }
        self.time += 1;
        block.yields.iter().for_each(|&value| self.note_use(value, &mut used));
        Ok(used)
    }

    /// A site that is still to come is carried, and gets its life from the loop.
    fn note_use(&mut self, value: Value, used: &mut FxHashSet<usize>) {
        for site in self.holders.sites(value) {
            used.insert(site);
            if let Some(life) = self.of.get_mut(site) {
                life.span.end = self.time + 1;
            }
        }
    }

    /// A buffer that comes into a block that may run again lives through all of its statement.
    fn blocks_of(&mut self, stmt: &'f Stmt, used: &mut FxHashSet<usize>) -> Result<(), Obstacle> {
        let (start, mut lasting) = (self.time, Vec::new());
        let is_cycle = |exits: &[Exit]| {
            exits.iter().enumerate().any(|(from, exit)| match *exit {
                Exit::Jump(to) => to <= from,
                Exit::Branch(yes, no) => yes.min(no) <= from,
                Exit::Leave | Exit::Unreachable => false,
            })
        };
        let around = self.around.len();
        if matches!(&stmt.kind, Kind::Graph(exits) if is_cycle(exits)) {
            self.around.extend(stmt.blocks.iter().map(|block| (block, true)));
        }
        for block in &stmt.blocks {
            let (first_own, outer) = (self.of.len(), self.around.len());
            self.around.extend(matches!(stmt.kind, Kind::For | Kind::While).then_some((block, false)));
            let inner = self.block(block)?;
            self.around.truncate(outer);
            if stmt.may_repeat() {
                lasting.extend(inner.iter().filter(|site| !(first_own..self.of.len()).contains(site)));
                lasting.extend(block.params.iter().flat_map(|&param| self.holders.sites(param)));
            }
            used.extend(inner);
        }
        self.around.truncate(around);
        for site in lasting {
            if let Some(Life { span, .. }) = self.of.get_mut(site) {
                *span = span.start.min(start)..self.time + 1;
            }
        }
        Ok(())
    }

    fn carriers(&self, site: usize) -> Result<Vec<Value>, Obstacle> {
        let mut carriers = Vec::new();
        for &(block, is_in_graph) in &self.around {
            for &param in block.params.iter().filter(|&&param| self.holders.sites(param).any(|held| held == site)) {
                if is_in_graph || self.holders.get(param).contains(&Held::Slot) {
                    return Err("a loop of branches, or an unranked memref, carries a buffer in it");
                }
                carriers.push(param);
            }
        }
        Ok(carriers)
    }
}
