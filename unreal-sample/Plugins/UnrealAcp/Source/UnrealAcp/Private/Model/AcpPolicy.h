// What the panel may do with paths, links and commands that come from an agent.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "Model/AcpItem.h"

namespace Acp
{
// With A to Z in lower case.
std::string Lowered(std::string_view Text);

// What the editor asks of a link that the library has made, such as a span's.
bool SuitsEditor(const FLink& Link);

// The same for a link from anywhere: the library must also take its target for that kind of link.
bool MayOpen(const FLink& Link);

// A link to this file if it may open, otherwise no link.
FLink SourceLink(std::string_view Path, uint32_t Line = 0);

// Path, which may be relative to the project, with forward slashes.
std::string Absolute(std::string_view ProjectDir, std::string_view Path);

// Path relative to the project, or nothing when it is not plainly inside. The disk is not asked.
std::string InsideProject(std::string_view ProjectDir, std::string_view Path);

// What has to be built again after a file has changed, from the least to the most.
enum class ERebuild : uint8_t
{
	Nothing,
	Code,
	Everything,
};

ERebuild RebuildAfter(std::string_view Path);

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
