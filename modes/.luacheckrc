-- What a mode is given beyond Lua's own library.
std = "lua54"
globals = {"config", "params", "state", "cache", "on", "timer", "bot"}
read_globals = {"cmd", "world", "after", "every", "cancel", "report"}
files["library"] = {ignore = {"12", "212", "631"}} -- It defines those, with empty bodies and long comments.
