-- The keys of format 1, and that of the migration from it.
local Shared = require('shared')
local M = {}

function M.old(name) return prefix .. 'index:' .. name end
M.stateKey = prefix .. Shared.migrationKey

return M
