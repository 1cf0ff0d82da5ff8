//! The requests that change nothing: completion, hover, hints and ways to get around.

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTag, CompletionList, CompletionParams,
    CompletionResponse, CompletionTextEdit, GotoDefinitionParams, GotoDefinitionResponse, Hover,
    HoverContents, HoverParams, InlayHint, InlayHintLabel, InlayHintParams, InlayHintTooltip,
    Location, MarkupContent, MarkupKind, OneOf, Range, ReferenceParams, SymbolKind, SymbolTag,
    TextDocumentPositionParams, TextEdit, WorkspaceSymbol, WorkspaceSymbolResponse,
};
use strata_core::model::prose::{excerpt, one_line};
use strata_ops::authoring::{AnchoredCode, CandidateKind, Places};

use super::hover;
use super::server::{Open, Server};
use super::text::Text;

impl Server {
    /// The open file that a request is about, and the offset of its cursor.
    pub fn cursor(&self, at: &TextDocumentPositionParams) -> Option<(Open<'_>, usize)> {
        let open = self.open(at.text_document.uri.as_str())?;
        let offset = open.text.offset(at.position);
        Some((open, offset))
    }

    pub fn complete(&self, params: CompletionParams) -> Option<CompletionResponse> {
        let (open, offset) = self.cursor(&params.text_document_position)?;
        let (span, candidates) = open.workspace.complete(&open.path, offset)?;
        let range = open.text.range(&span);

        let mut items = Vec::new();
        for (place, candidate) in candidates.into_iter().enumerate() {
            let (kind, is_entry) = match candidate.kind {
                CandidateKind::Key => (CompletionItemKind::PROPERTY, false),
                CandidateKind::Value => (CompletionItemKind::ENUM_MEMBER, false),
                CandidateKind::Entry | CandidateKind::DeadEntry => {
                    (CompletionItemKind::REFERENCE, true)
                }
                CandidateKind::Folder => (CompletionItemKind::FOLDER, false),
                CandidateKind::File => (CompletionItemKind::FILE, false),
                CandidateKind::Symbol => (CompletionItemKind::FUNCTION, false),
            };
            let is_dead = candidate.kind == CandidateKind::DeadEntry;
            items.push(CompletionItem {
                // The editor filters the list again, and must keep what was found by its title.
                filter_text: is_entry.then(|| format!("{} {}", candidate.label, candidate.detail)),
                label: candidate.label,
                kind: Some(kind),
                detail: Some(one_line(&candidate.detail)),
                tags: is_dead.then(|| vec![CompletionItemTag::DEPRECATED]),
                sort_text: Some(format!("{place:06}")),
                text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, candidate.text))),
                ..CompletionItem::default()
            });
        }
        Some(CompletionResponse::List(CompletionList { is_incomplete: true, items }))
    }

    pub fn hover(&self, params: HoverParams) -> Option<Hover> {
        let (open, offset) = self.cursor(&params.text_document_position_params)?;
        let (explanation, span) = open.workspace.explain(&open.path, offset)?;
        let content =
            MarkupContent { kind: MarkupKind::Markdown, value: hover::markdown(&explanation) };
        Some(Hover {
            contents: HoverContents::Markup(content),
            range: Some(open.text.range(&span)),
        })
    }

    pub fn definition(&self, params: GotoDefinitionParams) -> Option<GotoDefinitionResponse> {
        let (open, offset) = self.cursor(&params.text_document_position_params)?;
        let places = open.workspace.definition(&open.path, offset)?;
        Some(GotoDefinitionResponse::Array(self.locations(&places)))
    }

    pub fn references(&self, params: ReferenceParams) -> Option<Vec<Location>> {
        let (open, offset) = self.cursor(&params.text_document_position)?;
        let all = open.workspace.references(&open.path, offset, params.context.include_declaration);
        Some(all.iter().flat_map(|places| self.locations(places)).collect())
    }

    fn locations(&self, places: &Places) -> Vec<Location> {
        let Some(uri) = self.uri_for(&places.file) else { return Vec::new() };
        let text = Text::new(&places.text);
        places.spans.iter().map(|span| Location::new(uri.clone(), text.range(span))).collect()
    }

    pub fn symbols(&self, query: &str) -> WorkspaceSymbolResponse {
        let mut symbols = Vec::new();
        for workspace in self.workspaces() {
            for (entry, file) in workspace.entries_matching(query) {
                let Some(uri) = self.uri_for(&file) else { continue };
                let is_dead = entry.kind == CandidateKind::DeadEntry;
                symbols.push(WorkspaceSymbol {
                    name: excerpt(&format!("{} {}", entry.label, entry.detail), 200),
                    kind: SymbolKind::OBJECT,
                    tags: is_dead.then(|| vec![SymbolTag::DEPRECATED]),
                    container_name: None,
                    location: OneOf::Left(Location::new(uri, Range::default())),
                    data: None,
                });
            }
        }
        WorkspaceSymbolResponse::Nested(symbols)
    }

    pub fn hints(&self, params: InlayHintParams) -> Option<Vec<InlayHint>> {
        let open = self.open(params.text_document.uri.as_str())?;
        let mut hints = Vec::new();
        for code in open.workspace.anchored_code(&open.path) {
            let position = open.text.position(code.first_line.end);
            if (params.range.start.line..=params.range.end.line).contains(&position.line) {
                hints.push(InlayHint {
                    position,
                    label: InlayHintLabel::String(hint_label(&code)),
                    kind: None,
                    text_edits: None,
                    tooltip: Some(InlayHintTooltip::String(excerpt(&code.title, 200))),
                    padding_left: Some(true),
                    padding_right: None,
                    data: None,
                });
            }
        }
        Some(hints)
    }
}

/// It is short because VS Code cuts a hint at about forty characters.
fn hint_label(code: &AnchoredCode) -> String {
    let mut label = format!("holds up {}", excerpt(code.id.as_str(), 60));
    if !code.resting.is_empty() {
        label += &format!(" +{}", code.resting.len());
    }
    if code.is_flagged {
        label += " (needs review)";
    }
    label
}
