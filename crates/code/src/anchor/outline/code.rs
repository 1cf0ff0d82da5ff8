//! The definitions in a source file, found with tree-sitter.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashSet;
use strata_core::model::{Hashing, Run};
use tree_sitter::{Node, Parser};

use super::code_tokens::{Layout, is_directive};
use super::names::{names_by_table, owner};
use super::surroundings::{Numbering, Surrounding, Surroundings};
use super::{Definition, MAX_DEPTH, MAX_SCOPE_LENGTH, qualified};
use crate::anchor::lexer::{Kind, Token, tokens_in};
use crate::anchor::loose;
use crate::languages::{Language, Name, Site};

/// A name is local inside a node whose kind has one of these words. Loose pins know the first five.
const LOCAL_SCOPES: [&str; 8] = [
    "function",
    "method",
    "constructor",
    "func_literal",
    "arguments",
    "lambda",
    "accessor",
    "getter",
];

/// A node whose children are being visited.
struct Parent<'t> {
    node: Node<'t>,
    kind: &'t str,
    /// What the names inside it start with.
    scope: Rc<str>,
    depth: usize,
    /// If the names inside it are local to a function or a call, the scope around that.
    outer_scope: Option<Rc<str>>,
    /// Where the attributes or decorators begin that belong to its next child.
    attributes_start: Option<usize>,
    /// The text that belongs to each definition right inside it, if that is more than their own.
    shared_span: Option<Range<usize>>,
    surrounding: Surrounding,
    /// What that was before a section such as `private:` began.
    outside_sections: Option<Surrounding>,
    numbering: Numbering,
}

struct Walk<'t> {
    language: &'static Language,
    text: &'t str,
    /// Only for loose pins, which know nothing of `layout` and `surroundings`.
    loose: Option<loose::CodeTokens<'t>>,
    layout: Layout,
    surroundings: Surroundings,
    definitions: Vec<(Definition, Surrounding)>,
    /// The names that are not local, which later statements may alter.
    defined: HashSet<String>,
    /// Each `#if` that is open, where the grammar has those between its nodes and not around them.
    open_directives: Vec<Surrounding>,
    /// For each here-document whose text is still to come, the definitions that it may be in.
    here_documents: VecDeque<(usize, Range<usize>)>,
}

pub fn definitions(language: &'static Language, text: &str, hashing: Hashing) -> Vec<Definition> {
    let Some(grammar) = language.grammar else { return Vec::new() };
    let is_exact = hashing == Hashing::Exact;
    let mut tokens = Vec::new();
    if is_exact || language.is_parsed_without_comments {
        tokens = tokens_in(&format!("code.{}", language.extensions[0]), text.as_bytes());
    }
    let text = if language.is_parsed_without_comments {
        without_comments(language, text, &mut tokens)
    } else {
        text.into()
    };
    let mut parser = Parser::new();
    let tree = parser.set_language(&grammar()).ok().and_then(|()| parser.parse(&*text, None));
    let Some(tree) = tree else { return Vec::new() };

    let mut walk = Walk {
        language,
        text: &text,
        loose: (!is_exact).then(|| loose::CodeTokens::new(language, &text)),
        layout: Layout::default(),
        surroundings: Surroundings::default(),
        definitions: Vec::new(),
        defined: HashSet::default(),
        open_directives: Vec::new(),
        here_documents: VecDeque::new(),
    };
    walk.visit_all(tree.root_node());
    walk.hashed(tokens)
}

fn without_comments<'t>(
    language: &Language,
    text: &'t str,
    tokens: &mut Vec<Token>,
) -> Cow<'t, str> {
    let mut bytes = text.as_bytes().to_vec();
    for comment in tokens.extract_if(.., |token| token.kind == Kind::Comment) {
        let span = comment.start as usize..comment.end as usize;
        // In C a backslash carries a macro on to the next line, even from inside a comment.
        if language.has_indented_blocks || !bytes[span.start..].starts_with(b"\\\n") {
            bytes[span].fill(b' ');
        }
    }
    String::from_utf8(bytes).map_or(text.into(), Cow::Owned)
}

impl<'t> Parent<'t> {
    fn new(node: Node<'t>, kind: &'t str, scope: Rc<str>) -> Self {
        Self {
            node,
            kind,
            scope,
            depth: 0,
            outer_scope: None,
            attributes_start: None,
            shared_span: None,
            surrounding: None,
            outside_sections: None,
            numbering: Numbering::default(),
        }
    }
}

impl<'t> Walk<'t> {
    /// Visits the nodes in the order of the text. It keeps its own stack, since code may nest to any depth.
    fn visit_all(&mut self, root: Node<'t>) {
        let mut cursor = root.walk();
        let mut parents = Vec::new();
        if cursor.goto_first_child() {
            parents.push(Parent::new(root, root.kind(), "".into()));
        }
        while let Some(parent) = parents.last_mut() {
            if let Some(as_parent) = self.visit(cursor.node(), parent)
                && cursor.goto_first_child()
            {
                parents.push(as_parent);
                continue;
            }
            while !cursor.goto_next_sibling() {
                let Some(finished) = parents.pop() else { return };
                if let Some(loose) = &mut self.loose {
                    loose.leave(finished.node);
                }
                cursor.goto_parent();
            }
        }
    }

    /// Records what a node defines, and returns what its children need to know if they need a visit.
    fn visit(&mut self, node: Node<'t>, parent: &mut Parent<'t>) -> Option<Parent<'t>> {
        let (scope, kind, text) = (parent.scope.clone(), node.kind(), self.text);
        let mut site = Site { node, kind, parent: parent.node, text, start: 0, scope: &scope };
        site.start = self.start_of(&site, parent);
        let is_taken_whole = match &mut self.loose {
            Some(loose) => loose.enter(node, parent.node),
            None => self.layout.enter(self.language, &site, parent.kind),
        };
        if !node.is_named() {
            return None;
        }

        let is_exact = self.loose.is_none();
        let local_scopes = if is_exact { &LOCAL_SCOPES[..] } else { &LOCAL_SCOPES[..5] };
        let opens_local_scope = || local_scopes.iter().any(|word| kind.contains(word));
        let mut inside = Parent {
            depth: parent.depth,
            outer_scope: parent
                .outer_scope
                .clone()
                .or_else(|| opens_local_scope().then(|| scope.clone())),
            ..Parent::new(node, kind, scope.clone())
        };
        let span = parent.shared_span.clone().unwrap_or(site.start..node.end_byte());
        // A Java field has its modifiers and its type outside the node that holds its name.
        let is_java_field = self.language.name == "Java"
            && matches!(kind, "field_declaration" | "constant_declaration");
        if is_java_field || (is_exact && self.language.wrappers.contains(&kind)) {
            inside.shared_span = Some(span.clone());
        }
        if is_exact {
            inside.surrounding = self.surrounding_of(&site, parent);
            self.follow_here_document(&site);
        }
        if parent.depth < MAX_DEPTH && scope.len() <= MAX_SCOPE_LENGTH {
            self.define(&site, &span, parent, &mut inside);
        }
        (!is_taken_whole).then_some(inside)
    }

    /// Where a node starts, with the attributes or decorators above it.
    fn start_of(&self, site: &Site<'_>, parent: &mut Parent<'_>) -> usize {
        let start = site.node.start_byte();
        if matches!(site.kind, "attribute_item" | "decorator")
            || (self.loose.is_none() && is_directive(site))
        {
            parent.attributes_start.get_or_insert(start);
        } else if site.node.is_named() && !site.node.is_extra() {
            return parent.attributes_start.take().unwrap_or(start);
        }
        start
    }

    fn surrounding_of(&mut self, site: &Site<'_>, parent: &mut Parent<'_>) -> Surrounding {
        let span = site.node.byte_range();
        if (self.language.opens_section)(site) {
            let outside = *parent.outside_sections.get_or_insert(parent.surrounding);
            parent.surrounding = self.surroundings.add(outside, span.clone(), 0);
        }
        let directive = self.open_directives.last().copied().flatten();
        if site.kind == "preproc_if" && site.child("#endif").is_none() {
            self.open_directives.push(self.surroundings.add(directive, span, 0));
        } else if site.kind == "preproc_endif" {
            self.open_directives.pop();
        }
        let mut surrounding = directive.or(parent.surrounding);
        if let Some(condition) = (self.language.condition)(site) {
            surrounding = self.surroundings.add(surrounding, condition, 0);
            // The branches after this one are taken only if it is not.
            if matches!(site.kind, "elif_clause" | "else_if_clause") {
                parent.surrounding = surrounding;
            }
        }
        let is_in_enum = site.kind != "property_identifier" || parent.kind == "enum_body";
        if is_in_enum && self.language.numbered.contains(&site.kind) {
            surrounding = self.surroundings.add_member(surrounding, site, &mut parent.numbering);
        }
        surrounding
    }

    /// In Ruby's tree, the text of `SQL = <<~END` comes after the assignment and not inside it.
    fn follow_here_document(&mut self, site: &Site<'_>) {
        if site.kind == "heredoc_beginning" {
            let count = self.definitions.len();
            self.here_documents.push_back((site.start, count.saturating_sub(MAX_DEPTH)..count));
        } else if site.kind == "heredoc_body"
            && let Some((start, latest)) = self.here_documents.pop_front()
        {
            for (Definition { span, .. }, _) in &mut self.definitions[latest] {
                if span.contains(&start) {
                    span.end = span.end.max(site.node.end_byte());
                }
            }
        }
    }

    fn define(
        &mut self,
        site: &Site<'_>,
        span: &Range<usize>,
        parent: &Parent<'t>,
        inside: &mut Parent<'t>,
    ) {
        if let Some(owner) = owner(self.language, site) {
            inside.scope = qualified(&parent.scope, owner).into();
            inside.depth += 1;
        }
        let (scope, is_local) = (inside.scope.clone(), parent.outer_scope.is_some());
        let mut names = names_by_table(self.language, site, is_local);
        if self.loose.is_none() {
            names.extend((self.language.more_names)(site));
        }
        for name in names {
            let is_minor = !matches!(name, Name::Defined(_));
            let (name, needs_whole_name) = match name {
                Name::Minor(_) if is_local => continue,
                Name::Minor(name) => (qualified(&scope, &name), false),
                Name::Defined(name) => {
                    let name = qualified(&scope, &name);
                    (inside.scope, inside.depth) = (name.as_str().into(), parent.depth + 1);
                    (name, is_local)
                }
                Name::Field(name) => {
                    (qualified(parent.outer_scope.as_ref().unwrap_or(&scope), &name), false)
                }
                Name::Altered(name)
                    if is_local || !self.defined.contains(&qualified(&scope, &name)) =>
                {
                    continue;
                }
                Name::Altered(name) => (qualified(&scope, &name), false),
            };
            if !needs_whole_name {
                self.defined.insert(name.clone());
            }
            let definition = Definition {
                needs_whole_name,
                is_minor,
                ..Definition::new(name, span.clone(), Run::default())
            };
            self.definitions.push((definition, inside.surrounding));
        }
    }

    fn hashed(mut self, tokens: Vec<Token>) -> Vec<Definition> {
        let definitions = self.definitions.into_iter();
        if let Some(mut loose) = self.loose {
            loose.read_up_to(self.text.len());
            return definitions
                .map(|(it, _)| Definition { code: loose.run(&it.span), ..it })
                .collect();
        }
        let tokens = self.layout.apply(self.language, tokens);
        let surroundings = self.surroundings.hashes(&tokens);
        let hashed = |(definition, surrounding): (Definition, Surrounding)| {
            let around = Run::new(0, surrounding.map_or(0, |at| surroundings[at]));
            let code = tokens.within(&definition.span).plus(around);
            let visibility = self.layout.visibility_in(&tokens, &definition.span);
            Definition { code, visibility, ..definition }
        };
        definitions.map(hashed).collect()
    }
}
