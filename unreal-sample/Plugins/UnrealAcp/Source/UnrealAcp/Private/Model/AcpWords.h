// Small helpers for UTF-8 text.
#pragma once

#include <string>
#include <string_view>

namespace Acp
{
// Line, with U+FFFD for each character that could hide or reorder text.
std::string Reveal(std::string_view Line);

// The start of Text as one line that is safe to show, for a label.
std::string Brief(std::string_view Text, size_t Bytes = 80);

// The longest start of Text within Bytes that ends between characters.
std::string_view Head(std::string_view Text, size_t Bytes);

// "1 file", "2 files".
std::string Counted(size_t Count, const char* Noun);

// With A to Z in lower case.
std::string Lowered(std::string_view Text);
} // namespace Acp
