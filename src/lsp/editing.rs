//! The requests that change text. The editor applies each change, so it can be seen and undone.

use lsp_types::request::ApplyWorkspaceEdit;
use lsp_types::{
    ApplyWorkspaceEditParams, CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams,
    CodeActionTriggerKind, Command, DocumentChangeOperation, DocumentChanges, ExecuteCommandParams,
    OneOf, OptionalVersionedTextDocumentIdentifier, Position, PrepareRenameResponse, RenameFile,
    RenameParams, ResourceOp, TextDocumentEdit, TextDocumentPositionParams, WorkspaceEdit,
};
use serde_json::{Value, json};
use strata_core::error::{Error, Result};
use strata_core::model::prose::excerpt;
use strata_ops::authoring::FileChange;

use super::server::Server;
use super::text::{Text, uri_of};

/// Its arguments are the URI of an open entry, and the id of a premise.
pub const ACCEPT_PREMISE: &str = "strata.acceptPremise";

impl Server {
    pub fn actions(&self, params: CodeActionParams) -> Option<Vec<CodeActionOrCommand>> {
        let uri = params.text_document.uri.as_str();
        let (buffer, open) = (self.buffer(uri)?, self.open(uri));
        let start = buffer.text.offset(Position::new(params.range.start.line, 0));
        let end = buffer.text.offset(Position::new(params.range.end.line, u32::MAX));
        let mut fixes = buffer.saved.fixes(&buffer.text.text, &(start..end));
        fixes.extend(open.iter().flat_map(|open| open.workspace.fixes(&open.path, &(start..end))));

        let mut actions = Vec::new();
        for (title, change) in fixes {
            let edit = Some(self.workspace_edit(&[change]));
            let kind = Some(CodeActionKind::QUICKFIX);
            actions.push(CodeAction { title, kind, edit, ..CodeAction::default() });
        }
        // An editor asks by itself on each move of the cursor, and ranking is too slow for that.
        if let Some(open) = open
            && params.context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC)
        {
            for suggestion in open.workspace.suggested_premises(&open.path) {
                let premise = &suggestion.other;
                let title = format!(
                    "Add the premise `{}` [{}]: {}",
                    premise.id,
                    premise.standing,
                    excerpt(&suggestion.evidence, 120)
                );
                let arguments = Some(vec![json!(uri), json!(premise.id)]);
                let command = Some(Command::new(title.clone(), ACCEPT_PREMISE.into(), arguments));
                let kind = Some(CodeActionKind::QUICKFIX);
                actions.push(CodeAction { title, kind, command, ..CodeAction::default() });
            }
        }
        Some(actions.into_iter().map(CodeActionOrCommand::CodeAction).collect())
    }

    pub fn execute(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let (ACCEPT_PREMISE, [Value::String(uri), Value::String(premise)]) =
            (params.command.as_str(), params.arguments.as_slice())
        else {
            return Err(Error::new(format!("the only command is {ACCEPT_PREMISE} URI PREMISE")));
        };
        let open = self.open(uri).ok_or_else(|| Error::new("that entry is no longer open"))?;
        let change = open.workspace.accept_premise(&open.path, premise)?;
        self.ask::<ApplyWorkspaceEdit>(ApplyWorkspaceEditParams {
            label: Some(format!("Add the premise {premise}")),
            edit: self.workspace_edit(&[change]),
        });
        Ok(None)
    }

    /// In source code the answer is empty, which leaves the rename to the language's own server.
    pub fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        let Some((open, offset)) = self.cursor(&params) else { return Ok(None) };
        if !open.workspace.is_open_entry(&open.path) {
            return Ok(None);
        }
        let (id, span) = open.workspace.renaming(&open.path, offset)?;
        let (range, placeholder) = (open.text.range(&span), id.to_string());
        Ok(Some(PrepareRenameResponse::RangeWithPlaceholder { range, placeholder }))
    }

    pub fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let Some((open, offset)) = self.cursor(&params.text_document_position) else {
            return Ok(None);
        };
        if !open.workspace.is_open_entry(&open.path) {
            return Ok(None);
        }
        let changes = open.workspace.rename(&open.path, offset, &params.new_name)?;
        Ok(Some(self.workspace_edit(&changes)))
    }

    /// In an editor that cannot move files, a renamed entry keeps its file and has its `id` key.
    fn workspace_edit(&self, changes: &[FileChange]) -> WorkspaceEdit {
        let (mut edits, mut moves) = (Vec::new(), Vec::new());
        for FileChange { file, before, after, moved_to } in changes {
            let Some(uri) = self.uri_for(file) else { continue };
            let edit = match self.buffer_of(file) {
                Some(buffer) => buffer.text.edit(before, after),
                None => Text::new(before).edit(before, after),
            };
            if let Some(new_uri) = moved_to.as_deref().and_then(uri_of) {
                let old_uri = uri.clone();
                moves.push(RenameFile { old_uri, new_uri, options: None, annotation_id: None });
            }
            edits.push((uri, vec![edit]));
        }
        let supported = self.capability("/workspaceEdit/resourceOperations").as_array();
        if moves.is_empty() || !supported.is_some_and(|all| all.contains(&json!("rename"))) {
            return WorkspaceEdit::new(edits.into_iter().collect());
        }

        let mut operations = Vec::new();
        for (uri, edits) in edits {
            operations.push(DocumentChangeOperation::Edit(TextDocumentEdit {
                text_document: OptionalVersionedTextDocumentIdentifier { uri, version: None },
                edits: edits.into_iter().map(OneOf::Left).collect(),
            }));
        }
        for moved in moves {
            operations.push(DocumentChangeOperation::Op(ResourceOp::Rename(moved)));
        }
        let document_changes = Some(DocumentChanges::Operations(operations));
        WorkspaceEdit { document_changes, ..WorkspaceEdit::default() }
    }
}
