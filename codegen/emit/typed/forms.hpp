// Forms of the language that a script's Recording holds as calls. No .hag text is printed from them.
#pragma once

namespace hag::codegen::form {

// (limit, value): the value, read with that time limit.
inline constexpr const char* within = ":within";
// (value, schema, allows_empty): a body's answer, held to its step's type. A schema is JSON text.
inline constexpr const char* fit = ":fit";
// (arguments, schema): holds the arguments of an action to their types.
inline constexpr const char* check_arguments = ":check_arguments";
// (name, settings): connects an MCP server, unless it is connected.
inline constexpr const char* connect = ":connect";
// (name, arguments): calls a server's tool.
inline constexpr const char* call_tool = ":call_tool";
// (name, description, schema, call): offers an action to the model. The call reads the variable `given`.
inline constexpr const char* offer = ":offer";
// (change, variable): gives a part of the variable a value. The change is a list of the keys, and then that
// value. It stands only as the value of a Let for that variable.
inline constexpr const char* assign = ":assign";
// (items, options, call, code?, variables?): a `parallel for`. The call reads the item as `given`, and gives
// a list with its result or with nothing. The last two, for a checkpoint, are a digest and an object.
inline constexpr const char* parallel = ":parallel";

// No script has a name with a space in it.
inline constexpr const char* given = "the given";
// In the last operand of "every page", what the page before gave.
inline constexpr const char* visit = "the visit";

}  // namespace hag::codegen::form
