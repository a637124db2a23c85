// What the panel may do with the paths and links that come from an agent.
#pragma once

#include <string>
#include <string_view>

#include "Model/AcpItem.h"

namespace Acp
{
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
} // namespace Acp
