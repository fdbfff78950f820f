//! Tells a credential by its name, by its shape, or by where it stands in a value.

use crate::model::name;

/// How the tokens of some common services begin.
const PREFIXES: [&str; 16] = [
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "xoxb-",
    "xoxp-",
    "AKIA",
    "AIza",
    "hf_",
    "eyJ",
];

/// Whether a variable, header or option of this name holds a credential.
pub fn is_secret_name(name: &str) -> bool {
    const SECRET: [&str; 8] =
        ["token", "secret", "password", "passwd", "passphrase", "credential", "authorization", "cookie"];
    const KEYS: [&str; 6] = ["apikey", "accesskey", "privatekey", "secretkey", "licensekey", "authkey"];
    const ABOUT: [&str; 18] = [
        "file", "path", "dir", "url", "uri", "endpoint", "name", "id", "type", "var", "limit", "tokens", "mode",
        "header", "ttl", "store", "method", "provider",
    ];
    let name = name.to_ascii_lowercase();
    let last = name.rsplit(['_', '-', '.']).next().unwrap_or_default();
    let names_one = SECRET.iter().chain(&KEYS).any(|word| name.contains(word)) && !name.contains("tokenizer");
    (names_one || matches!(last, "key" | "pat" | "pass" | "pwd" | "auth"))
        && !ABOUT.contains(&last)
        && !name.contains("public")
        && name != "pwd"
}

/// Empty values, references, paths, flags and hints such as `<your key>` are no credentials.
fn is_placeholder(value: &str) -> bool {
    const HINTS: [&str; 11] = [
        "your",
        "xxx",
        "***",
        "...",
        "placeholder",
        "changeme",
        "change_me",
        "change-me",
        "replace",
        "insert",
        "_here",
    ];
    let lower = value.to_ascii_lowercase();
    let is_reference = ["${", "$(", "{{", "{env:", "{file:"].iter().any(|start| value.contains(start))
        || value.trim_matches('"').strip_prefix('$').is_some_and(|name| name.chars().all(name::is_word));
    is_reference
        || value.len() < 4
        || value.starts_with(['<', '/', '~', '[']) | value.starts_with("./")
        || HINTS.iter().any(|hint| lower.contains(hint))
        || ["true", "false", "none", "null", "todo", "oauth", "bearer", "basic"].contains(&lower.as_str())
        || value.contains('_') && value.chars().all(|c| c.is_ascii_uppercase() || c == '_') && is_secret_name(value)
}

fn is_token_mark(letter: char) -> bool {
    name::is_word(letter) || "-.".contains(letter)
}

/// The words in a text that are credentials by their shape alone.
pub fn shaped(text: &str) -> impl Iterator<Item = &str> {
    let is_token = |word: &&str| {
        word.len() >= 20 && PREFIXES.iter().any(|prefix| word.starts_with(prefix)) && !is_placeholder(word)
    };
    text.split(|letter| !is_token_mark(letter)).map(|word| word.trim_end_matches('.')).filter(is_token)
}

/// The credentials in one value, each with the name that gave it away.
pub fn credentials<'a>(key: &'a str, text: &'a str) -> Vec<(&'a str, &'a str)> {
    let bare = |value: &'a str| {
        let (scheme, token) = value.trim().split_once(' ').unwrap_or_default();
        if ["bearer", "basic", "token"].iter().any(|known| known.eq_ignore_ascii_case(scheme)) {
            token.trim()
        } else {
            value.trim()
        }
    };
    let default =
        text.split_once(":-").filter(|(start, _)| start.contains("${")).and_then(|(_, rest)| rest.strip_suffix('}'));
    let whole = (is_secret_name(key) || bare(text) != text.trim() && text.starts_with("Bearer"))
        .then(|| (key, default.unwrap_or(bare(text))));
    let password =
        text.split_once("://").and_then(|(_, rest)| rest.split('/').next()?.rsplit_once('@')?.0.split_once(':'));
    let header = text
        .split_once(':')
        .filter(|(name, _)| name.chars().all(is_token_mark))
        .map(|(name, value)| (name, bare(value)));
    let words: Vec<&str> = text.split(['?', '&', ' ', ';']).map(|word| word.trim_matches(['"', '\''])).collect();
    let assigned = words.iter().filter_map(|word| word.split_once('='));
    let flagged = words
        .windows(2)
        .filter(|pair| pair[0].starts_with("--") && !pair[0].contains('=') && !pair[1].starts_with('-'))
        .map(|pair| (pair[0], pair[1]));
    let named = assigned
        .chain(flagged)
        .chain(header)
        .map(|(name, value)| (name.trim_start_matches('-'), value))
        .filter(|(name, _)| is_secret_name(name));
    let mut found: Vec<(&str, &str)> = Vec::new();
    for (label, value) in whole
        .into_iter()
        .chain(password.map(|(_, password)| ("password", password)))
        .chain(named)
        .chain(shaped(text).map(|token| (key, token)))
    {
        if !is_placeholder(value) && found.iter().all(|(_, earlier)| !earlier.contains(value)) {
            found.push((label, value));
        }
    }
    found
}

/// The same in text that is not parsed: each line's `key: value`, `"key": "value"` or `key = "value"`.
pub fn credentials_in_text(text: &str) -> Vec<(&str, &str)> {
    let quoted = text.lines().flat_map(|line| {
        let pieces: Vec<&str> = line.split('"').collect();
        let strings = (1..pieces.len()).step_by(2);
        let key = |index: usize| match pieces[index - 1].trim() {
            ":" | "=" | "," if index > 1 => pieces[index - 2],
            before => before.trim_end_matches([':', '=', ' ']).rsplit([' ', '{', ',']).next().unwrap_or_default(),
        };
        let is_member =
            |index: &usize| !pieces.get(index + 1).is_some_and(|after| after.trim_start().starts_with([':', '=']));
        let is_listed = |index: usize| pieces[index - 1].trim() == "," && !key(index).starts_with('-');
        strings
            .filter(is_member)
            .map(|index| (if is_listed(index) { "" } else { key(index).trim_start_matches('-') }, pieces[index]))
            .collect::<Vec<_>>()
    });
    let bare = text.lines().filter(|line| !line.contains('"')).filter_map(|line| line.trim().split_once(": "));
    let pairs = quoted.chain(
        bare.filter(|(key, _)| key.chars().all(is_token_mark)).map(|(key, value)| (key, value.trim_matches('\''))),
    );
    pairs.flat_map(|(key, value)| credentials(key, value)).chain(shaped(text).map(|token| ("", token))).collect()
}
