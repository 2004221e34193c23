-- Formalizes the comment on the last line, accepts the proof that is offered as ghost text, and saves.
local function wait_for(what, condition)
  if not vim.wait(240000, condition, 50) then
    io.stderr:write("no " .. what .. "\n")
    vim.cmd("cquit")
  end
end

local function line_with(pattern)
  return vim.fn.search(pattern, "cnw")
end

wait_for("hint", function()
  return #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.HINT }) > 0
end)
vim.cmd("normal! G$")
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.title:find("^Formalize this comment") ~= nil
  end,
})
wait_for("statement", function()
  return line_with("sorry") > 0
end)

vim.fn.cursor(line_with("sorry"), 1)
vim.api.nvim_feedkeys("A", "n", false)
local accepting = vim.uv.new_timer()
accepting:start(0, 100, vim.schedule_wrap(function()
  if line_with("sorry") == 0 then
    vim.cmd("write | quitall")
  end
  vim.lsp.inline_completion.get()
end))
