//! Rust source without what cannot move a score: comments, doc text, unit tests, the reference to
//! a paper, and the layout that rustfmt chooses.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Code {
    /// The same for sources that differ only in the above.
    pub canonical: String,
    /// Identifiers and literals.
    pub words: BTreeSet<String>,
    /// The words that may name a module: those in imports, and those before `::`.
    pub modules: BTreeSet<String>,
}

impl Code {
    /// Text that is not Rust is kept as it is.
    pub fn parse(source: &str) -> Self {
        let mut code = Self::default();
        code.canonical = match source.parse() {
            Ok(tokens) => code.read(tokens).join(" "),
            Err(_) => source.to_owned(),
        };
        code
    }

    /// A string per token, or per bracketed group of them.
    fn read(&mut self, tokens: TokenStream) -> Vec<String> {
        let tokens = without_remarks(tokens);
        let mut rest = &tokens[..];
        let mut output: Vec<String> = Vec::new();
        let mut imports = BTreeSet::new();
        while let [token, after @ ..] = rest {
            rest = after;
            match token {
                _ if is(token, "use") && !starts_with(rest, &["<"]) => {
                    let (path, after) = split_at_semicolon(rest);
                    self.read_imports("use", path, &mut imports);
                    output.pop_if(|last| last == "pub");
                    rest = after;
                }
                TokenTree::Group(group) => {
                    let group = self.read_group(group, &output, rest);
                    let is_arm = output.ends_with(&["=".into(), ">".into()]);
                    output.extend(group);
                    if is_arm && is_block(token) && !starts_with(rest, &[","]) {
                        output.push(",".to_owned());
                    }
                }
                _ if is(token, ",") && is_closing(rest.first(), &output) => {}
                _ => {
                    if starts_with(rest, &[":", ":"]) {
                        self.modules.insert(token.to_string());
                    }
                    self.words.insert(token.to_string());
                    output.push(token.to_string());
                }
            }
        }
        output.pop_if(|last| last == ",");
        imports.into_iter().chain(output).collect()
    }

    fn read_group(&mut self, group: &Group, before: &[String], after: &[TokenTree]) -> Vec<String> {
        let mut inside = self.read(group.stream());
        let [open, close] = match group.delimiter() {
            Delimiter::Parenthesis | Delimiter::None => ["(", ")"],
            Delimiter::Bracket => ["[", "]"],
            Delimiter::Brace => {
                drop_semicolon_of_jump(&mut inside);
                // Whether such a body gets braces depends on the width of the line.
                let is_closure_body = before.last().is_some_and(|last| last == "|")
                    && after.first().is_none_or(|next| is(next, ",") || is(next, ";"));
                let is_arm = before.ends_with(&["=".into(), ">".into()]);
                let is_expression = !inside.is_empty() && inside.iter().all(|token| token != ";");
                if (is_closure_body || is_arm) && is_expression {
                    return inside;
                }
                ["{", "}"]
            }
        };
        vec![format!("{open} {} {close}", inside.join(" "))]
    }

    /// Writes each import out in full, so that neither their order nor their grouping matters.
    fn read_imports(&mut self, prefix: &str, tokens: &[TokenTree], imports: &mut BTreeSet<String>) {
        let mut path = prefix.to_owned();
        for token in tokens {
            if let TokenTree::Group(group) = token {
                let inside: Vec<TokenTree> = group.stream().into_iter().collect();
                for item in inside.split(|token| is(token, ",")).filter(|item| !item.is_empty()) {
                    self.read_imports(&path, item, imports);
                }
                return;
            }
            self.words.insert(token.to_string());
            self.modules.insert(token.to_string());
            path = format!("{path} {token}");
        }
        imports.insert(path + " ;");
    }
}

/// Leaves out doc comments, which the lexer turns into attributes, unit tests, references, and the
/// declarations of modules whose files count by themselves.
fn without_remarks(tokens: TokenStream) -> Vec<TokenTree> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut rest = &tokens[..];
    let mut kept: Vec<TokenTree> = Vec::new();
    loop {
        rest = match rest {
            [] => return kept,
            [hash, doc, after @ ..] if is(hash, "#") && is_doc(doc) => after,
            [_, _, doc, after @ ..] if starts_with(rest, &["#", "!"]) && is_doc(doc) => after,
            [hash, attribute, keyword, _name, _body, after @ ..]
                if is(hash, "#") && is(keyword, "mod") && is_test_only(attribute) =>
            {
                after
            }
            [keyword, _name, end, after @ ..] if is(keyword, "mod") && is(end, ";") => {
                kept.pop_if(|last| is(last, "pub"));
                after
            }
            _ if starts_with(rest, &["const", "REFERENCE", ":", "Option", "<"]) => {
                split_at_semicolon(rest).1
            }
            [token, after @ ..] => {
                kept.push(token.clone());
                after
            }
        };
    }
}

/// Whether a comma here is only a trailing one: it ends generics, or a `where` clause.
fn is_closing(next: Option<&TokenTree>, before: &[String]) -> bool {
    let mut item = before.iter().rev().take_while(|token| !token.starts_with(['{', ';']));
    next.is_some_and(|next| is(next, ">") || (is_block(next) && item.any(|token| token == "where")))
}

/// rustfmt ends a last `return`, `break` or `continue` with one, unless the block fits on a line.
fn drop_semicolon_of_jump(block: &mut Vec<String>) {
    let last_statement = block.rsplit(|token| token == ";").nth(1).unwrap_or_default();
    let is_jump = |token: &String| ["return", "break", "continue"].contains(&token.as_str());
    if last_statement.first().is_some_and(is_jump) {
        block.pop_if(|last| last == ";");
    }
}

fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(name) => name == text,
        TokenTree::Punct(mark) => text.chars().eq([mark.as_char()]),
        _ => false,
    }
}

fn starts_with(tokens: &[TokenTree], texts: &[&str]) -> bool {
    tokens.len() >= texts.len() && tokens.iter().zip(texts).all(|(token, text)| is(token, text))
}

fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

fn is_doc(attribute: &TokenTree) -> bool {
    let TokenTree::Group(group) = attribute else { return false };
    group.stream().into_iter().next().is_some_and(|name| is(&name, "doc"))
}

fn is_test_only(attribute: &TokenTree) -> bool {
    attribute.to_string().replace(' ', "") == "[cfg(test)]"
}

fn split_at_semicolon(tokens: &[TokenTree]) -> (&[TokenTree], &[TokenTree]) {
    match tokens.iter().position(|token| is(token, ";")) {
        Some(end) => (&tokens[..end], &tokens[end + 1..]),
        None => (tokens, &[]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_same([first, second]: [&str; 2]) -> bool {
        Code::parse(first).canonical == Code::parse(second).canonical
    }

    #[test]
    fn remarks_and_layout_do_not_count() {
        for pair in [
            ["f(1)", "// a\nf( /* b /* c */ */\r\n 1,\n)"],
            ["fn f() {}", "//! a\n/// b\n/** c */ #[doc = \"d\"] fn f() {}"],
            ["fn f() {}", "fn f() {} #[cfg(test)] mod tests { fn g() {} }"],
            ["impl S {}", "impl S { const REFERENCE: Option<Reference> = Some(paper(2002)); }"],
            ["pub mod a;", "pub mod a; pub mod b;"],
            ["use a::{b, c::{d}}; use e;", "use e; use a::c::d; use a::b;"],
            ["f(|x| x + 1, 2)", "f(|x| { x + 1 }, 2)"],
            ["match x { A => 1, B => 2 }", "match x { A => { 1 } B => { 2 } }"],
            ["match x { A => return 1, }", "match x { A => { return 1; } }"],
            ["let A = x else { return };", "let A = x else { return; };"],
            ["fn f<A>() where A: B {}", "fn f<A,>() where A: B, {}"],
        ] {
            assert!(are_same(pair), "{pair:?}");
        }
    }

    #[test]
    fn code_counts() {
        for pair in [
            ["x * 0.5", "x * 0.25"],
            ["\"a // b\"", "\"a // c\""],
            ["r#\"a\" /* b */\"#", "r#\"a\" /* c */\"#"],
            ["\"a b\"", "\"a  b\""],
            ["[a, -b]", "[a - b]"],
            ["(a + b) * c", "a + b * c"],
            ["f(|x| { a + b } * c)", "f(|x| a + b * c)"],
            ["if a { b } c()", "if a { b; c() }"],
            ["{ f(); }", "{ f() }"],
            ["use a::exp;", "use b::exp;"],
            ["use a::{b as c, c as b};", "use a::{b, c};"],
            ["#[cfg(unix)] mod a { 1 }", "#[cfg(unix)] mod a { 2 }"],
            ["not Rust ) // 1", "not Rust ) // 2"],
        ] {
            assert!(!are_same(pair), "{pair:?}");
        }
    }
}
