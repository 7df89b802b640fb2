//! Which functions may have many frames at once.

use cranelift_entity::SecondaryMap;

use crate::lir::{Definition, ItemId, Kind, Program, Symbol};

/// True for each function whose calls lead to a cycle, or to a call through a pointer.
pub(crate) fn may_recurse(program: &Program) -> SecondaryMap<ItemId, bool> {
    let (mut callers, mut open_calls) = (SecondaryMap::<_, Vec<_>>::new(), SecondaryMap::<_, usize>::new());
    for (item, function) in program.functions() {
        function.body.walk(&mut |stmt| match stmt.kind {
            Kind::Call(Some(Symbol::Item(callee)), _)
                if matches!(program.items[callee].definition, Definition::Function(_)) =>
            {
                callers[callee].push(item);
                open_calls[item] += 1;
            }
            Kind::Call(None, _) => open_calls[item] += 1,
            _ => {}
        });
    }
    let mut ending: Vec<_> = program.items.keys().filter(|&item| open_calls[item] == 0).collect();
    while let Some(callee) = ending.pop() {
        for &caller in &callers[callee] {
            open_calls[caller] -= 1;
            ending.extend((open_calls[caller] == 0).then_some(caller));
        }
    }
    open_calls.iter().map(|(item, &calls)| (item, calls > 0)).collect()
}
