// A login's command, for the user to run in a terminal.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace Acp
{
enum class EShell : uint8_t
{
	Posix,
	PowerShell,
#if defined(_WIN32)
	Native = PowerShell,
#else
	Native = Posix,
#endif
};

struct FTerminalCommand
{
	std::string Folder;
	std::vector<std::pair<std::string, std::string>> Environment;
	// The program, then its arguments.
	std::vector<std::string> Words;

	// A line to paste into a terminal, in which every word is quoted.
	std::string Quoted(EShell Shell) const;
};
} // namespace Acp
