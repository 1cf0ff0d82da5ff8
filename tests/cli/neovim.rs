//! The language server in real headless Neovim, set up as docs/editors.md says.

use crate::sandbox::{Output, Sandbox, assert_has};

/// What a person would do in the editor. Columns are Neovim's own, which are bytes, so each test
/// also checks the server's UTF-16 positions against Neovim's reading of them.
const HELPERS: &str = r#"
local function same(found, expected)
  assert(vim.deep_equal(found, expected), vim.inspect(found) .. ' is not ' .. vim.inspect(expected))
end
local function has(text, part) assert(text:find(part, 1, true), part .. ' is not in: ' .. text) end
local function client() return vim.lsp.get_clients({ bufnr = 0, name = 'strata' })[1] end
local function text() return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n') end
local function open(path)
  vim.cmd.edit(vim.fn.fnameescape(path))
  assert(vim.wait(30000, client), 'no server for ' .. path)
end
local function go(part) assert(vim.fn.search('\\V' .. part, 'w') > 0, part .. ' is not in ' .. text()) end
local function retype(old, new)
  go(old)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, column + #old, vim.split(new, '\n'))
end
local function ask(method, more)
  local params = vim.tbl_extend('force', vim.lsp.util.make_position_params(0, 'utf-16'), more or {})
  local reply = client():request_sync(method, params, 30000, vim.api.nvim_get_current_buf())
  assert(not reply.err, vim.inspect(reply.err))
  return reply.result
end
local function hover() return ask('textDocument/hover').contents.value end
-- Waits until the diagnostics are these, each as its code and the text that it underlines.
local function shows(expected)
  local function underlined(it)
    local ok, lines = pcall(vim.api.nvim_buf_get_text, 0, it.lnum, it.col, it.end_lnum, it.end_col, {})
    return it.code .. ' ' .. (ok and lines[1] or '')
  end
  local function shown() return vim.fn.sort(vim.tbl_map(underlined, vim.diagnostic.get(0))) end
  vim.wait(30000, function() return vim.deep_equal(shown(), expected) end)
  same(shown(), expected)
end
local function act(title)
  local before = text()
  vim.lsp.buf.code_action({ apply = true, filter = function(it) return it.title:find(title, 1, true) end })
  assert(vim.wait(30000, function() return text() ~= before end), 'no action ' .. title)
end
local function offered(after)
  go(after)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local character = vim.str_utfindex(vim.api.nvim_get_current_line(), 'utf-16', column + #after)
  local list = ask('textDocument/completion', { position = { line = row - 1, character = character } })
  return vim.tbl_map(function(item) return item.textEdit.newText end, list.items)
end
local function run(...) same(vim.system({ ... }):wait().code, 0) end
local function shut_down()
  client():stop()
  assert(vim.wait(30000, function() return #vim.lsp.get_clients() == 0 end))
end
"#;

#[track_caller]
fn in_neovim(project: &Sandbox, script: &str) {
    let page = include_str!("../../docs/editors.md");
    let (_, from_setup) = page.split_once("```lua\n").unwrap();
    let (setup, _) = from_setup.split_once("```").unwrap();
    let [init, steps] = ["init.lua", "steps.lua"].map(|name| project.home.path().join(name));
    std::fs::write(&init, setup).unwrap();
    std::fs::write(&steps, format!("{HELPERS}\n{script}\nshut_down()")).unwrap();

    let program = std::env::var("STRATA_TEST_NEOVIM").unwrap_or_else(|_| "nvim".into());
    let mut neovim = project.command(&program);
    neovim.args(["--headless", "-n", "-i", "NONE", "-u"]).arg(init).arg("-l").arg(steps);
    Output::of(&mut neovim, "").expect(0);
}

#[test]
#[ignore = "needs Neovim"]
fn unsaved_text_is_linted_flagged_and_fixed_in_any_script() {
    let project = Sandbox::new("网关😀\n gateway-a\n retry  depends_on: [网关😀, gateway-a]");
    let before = project.tree();
    in_neovim(
        &project,
        "open('knowledge/retry.md')
         retype('gateway-a', 'gatewya-a')
         shows({ 'unknown-dependency gatewya-a' })
         act('Change to `gateway-a`')
         shows({})
         retype('depends_on', 'depend_on')
         shows({ 'near-miss-key depend_on' })
         act('Change to `depends_on`')
         retype('gateway-a', 'gateway-a, 网关😀')
         shows({ 'duplicate-dependency 网关😀' })
         act('Remove the repeated')
         shows({})

         open('knowledge/gateway-a.md')
         retype('settled', 'disproven')
         open('knowledge/retry.md')
         shows({ 'needs-review gateway-a', 'unswept gateway-a' })
         go('gateway-a')
         has(hover(), 'disproven')
         go('settled')
         has(hover(), '**Needs review:** premise gateway-a')",
    );
    assert!(project.tree() == before, "the server wrote a file");
}

#[test]
#[ignore = "needs Neovim"]
fn keys_ids_and_anchors_are_completed() {
    let project = Sandbox::new("gate-a  status: disproven\n gate-b\n fee  title: 😀 Toll\n new");
    project.write("src/pay.py", "def charge():\n    return 1\n");
    in_neovim(
        &project,
        r"open('knowledge/new.md')
          retype('source: Test', 'source: Test\nrevi\ndepends_on: [😀, gat\nanchors:\n  - src/\n  - src/pay.py#')
          assert(vim.list_contains(offered('revi'), 'review_by: '))
          assert(not vim.list_contains(offered('revi'), 'pins: '))
          same(offered('😀, gat'), { 'gate-b', 'gate-a' })
          same(offered('[😀'), { 'fee' })
          same(offered('status: '), { 'settled', 'assumed', 'superseded', 'disproven' })
          same(offered('src/pay.py#'), { 'src/pay.py#charge' })
          same(offered('  - src/'), { 'src/pay.py' })",
    );
}

#[test]
#[ignore = "needs Neovim"]
fn an_entry_is_found_and_renamed_with_all_that_names_it() {
    let project = Sandbox::new(
        "old  title: Fees are flat\n a  depends_on: old\n b  depends_on: old; body: é😀 [[old]]",
    );
    in_neovim(
        &project,
        "open('knowledge/a.md')
         go('old')
         has(ask('textDocument/definition')[1].uri, 'knowledge/old.md')
         local found = ask('textDocument/references', { context = { includeDeclaration = false } })
         local function place(it) return vim.fs.basename(it.filename) .. ':' .. it.lnum .. ':' .. it.col end
         local items = vim.lsp.util.locations_to_items(found, 'utf-16')
         same(vim.tbl_map(place, items), { 'a.md:7:13', 'b.md:7:13', 'b.md:9:8' })
         same(ask('workspace/symbol', { query = 'flat' })[1].name, 'old [settled] Fees are flat')

         vim.lsp.util.apply_workspace_edit(ask('textDocument/rename', { newName = 'fees' }), 'utf-16')
         vim.cmd.wall()",
    );
    assert!(!project.path("knowledge/old.md").exists());
    assert_has(&project.read("knowledge/fees.md"), "former_ids: [old]");
    assert_has(&project.read("knowledge/b.md"), "depends_on: fees");
    project.ok("lint");
}

#[test]
#[ignore = "needs Neovim"]
fn a_suggested_premise_is_accepted_with_its_pin() {
    let project = Sandbox::new(
        "gateway-b  title: Gateway B is idempotent
         retry  recorded: 2026-02-01; body: Retrying is safe because of [[gateway-b]].",
    );
    in_neovim(&project, "open('knowledge/retry.md') act('premise `gateway-b`') vim.cmd.write()");
    assert_eq!(project.json("show retry")["depends_on"][0], "gateway-b");
    assert_has(&project.read("knowledge/retry.md"), "gateway-b: settled@");
}

#[test]
#[ignore = "needs Neovim"]
fn anchored_code_shows_what_rests_on_it_and_warns_before_it_is_saved() {
    let project = Sandbox::new("once  anchors: [pay.py#charge]\n retry  depends_on: once");
    project.write("pay.py", "import os\n\ndef charge():  # 😀\n    return 1\n");
    project.ok("sweep --pin");
    in_neovim(
        &project,
        r"open('pay.py')
          retype('import os', 'import os\nimport sys')
          local all = { start = { line = 0, character = 0 }, ['end'] = { line = 9, character = 0 } }
          local hint = ask('textDocument/inlayHint', { range = all })[1]
          same({ hint.label, hint.position }, { 'holds up once +1', { line = 3, character = 19 } })
          go('return')
          has(hover(), '`retry` (settled)')

          retype('return 1', 'return 2')
          shows({ 'needs-review def charge():  # 😀' })
          has(vim.diagnostic.get(0)[1].message, 'it holds up 1 entry: retry')
          retype('return 2', 'return 1')
          shows({})

          open('knowledge/once.md')
          go('pay.py')
          same(ask('textDocument/definition')[1].range.start.line, 3)",
    );
}

#[test]
#[ignore = "needs Neovim"]
fn a_branch_switch_is_followed() {
    let project = Sandbox::new("base\n retry  depends_on: base");
    project.commit("Start");
    project.git("switch -q -c without");
    project.git("rm -q knowledge/base.md");
    project.commit("Remove the premise");
    in_neovim(
        &project,
        "open('knowledge/retry.md')
         shows({ 'unknown-dependency base' })
         run('git', 'switch', 'main')
         shows({})
         run('git', 'switch', 'without')
         shows({ 'unknown-dependency base' })",
    );
}
