//! Records of the lines that differ between two texts. Each is restored on its own, so edits elsewhere stay.

use serde_json::Value;
use similar::{Algorithm, DiffTag};

use super::record::Record;

const FIELD: &str = "text";

pub fn between(component: &str, written: &str, original: &str, records: &mut Vec<Record>) {
    if written == original {
        return;
    }
    let [new, old] = [written, original].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut hunks: Vec<(std::ops::Range<usize>, std::ops::Range<usize>)> = Vec::new();
    for (tag, from, to) in
        similar::capture_diff_slices(Algorithm::Patience, &new, &old).iter().map(|op| op.as_tag_tuple())
    {
        match (tag, hunks.last_mut()) {
            (DiffTag::Equal, _) => {}
            (_, Some(last)) if last.0.end + usize::from(from.is_empty()) >= from.start => {
                (last.0.end, last.1.end) = (from.end, to.end)
            }
            // Lines that are only to be put back need a neighbour to find their place.
            _ if from.is_empty() && from.start > 0 => hunks.push((from.start - 1..from.end, to.start - 1..to.end)),
            _ if from.len() == to.len() => hunks.extend(from.zip(to).map(|(from, to)| (from..from + 1, to..to + 1))),
            _ => hunks.push((from, to)),
        }
    }
    let starts: Vec<usize> = [0]
        .into_iter()
        .chain(new.iter().scan(0, |at, line| Some(*at + line.len()).inspect(|end| *at = *end)))
        .collect();
    records.extend(hunks.into_iter().map(|(from, to)| Record {
        at: Some(starts[from.start]),
        ..Record::new(component, FIELD, Some(new[from].concat().into()), Some(old[to].concat().into()))
    }));
}

pub fn restore<'a>(text: &str, records: impl IntoIterator<Item = &'a Record>) -> String {
    let (mut restored, mut copied, mut drift) = (String::new(), 0, 0_isize);
    for record in records.into_iter().filter(|record| record.field == FIELD) {
        let [written, original] =
            [&record.written, &record.original].map(|side| side.as_ref().and_then(Value::as_str).unwrap_or_default());
        let expected = record.at.unwrap_or_default().saturating_add_signed(drift);
        let stands_at = |at: &usize| {
            let whole_lines = |rest: &str| {
                rest.starts_with(written) && (written.is_empty() || written.ends_with('\n') || rest == written)
            };
            *at >= copied && text.get(*at..).is_some_and(whole_lines) && (*at == 0 || text[..*at].ends_with('\n'))
        };
        let elsewhere = || {
            text[copied..]
                .match_indices(written)
                .map(|(at, _)| copied + at)
                .filter(stands_at)
                .min_by_key(|at| at.abs_diff(expected))
        };
        if let Some(at) = Some(expected).filter(stands_at).or_else(elsewhere) {
            restored.extend([&text[copied..at], original]);
            drift = drift.saturating_add(at.wrapping_sub(expected).cast_signed());
            copied = at + written.len();
        }
    }
    restored + &text[copied..]
}
