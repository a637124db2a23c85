#include "Model/AcpPolicy.h"

#include <initializer_list>

#include "Model/AcpApi.h"

namespace Acp
{
static std::string WithSlashes(std::string_view Path)
{
	std::string Slashed(Path);
	for (char& Letter : Slashed)
	{
		Letter = Letter == '\\' ? '/' : Letter;
	}
	return Slashed;
}

static bool BeginsWith(std::string_view Text, std::string_view Start)
{
	return Text.substr(0, Start.size()) == Start;
}

static bool HasExtension(std::string_view Path, std::initializer_list<std::string_view> Extensions)
{
	const size_t Dot = Path.rfind('.');
	const std::string Found = Dot == Path.npos ? "" : Lowered(Path.substr(Dot + 1));
	for (const std::string_view Extension : Extensions)
	{
		if (Found == Extension)
		{
			return true;
		}
	}
	return false;
}

// The target may end up on a browser's or a code editor's command line.
static bool IsPlainTarget(std::string_view Target, std::string_view Refused)
{
	return Target.size() <= 8192 && Target.find_first_of(Refused) == Target.npos;
}

bool SuitsEditor(const FLink& Link)
{
	switch (Link.Kind)
	{
	case ACP_LINK_WEB:
		return IsPlainTarget(Link.Target, "\\`<>");
	case ACP_LINK_ASSET:
		return Link.Target.size() < 512 && Link.Target.find("//") == Link.Target.npos;
	case ACP_LINK_SOURCE:
		return IsPlainTarget(Link.Target, "`");
	default:
		return false;
	}
}

bool MayOpen(const FLink& Link)
{
	return SuitsEditor(Link) && LinkKind(Link.Target) == Link.Kind;
}

FLink SourceLink(std::string_view Path, uint32_t Line)
{
	FLink Link{ACP_LINK_SOURCE, Line, std::string(Path)};
	return MayOpen(Link) ? Link : FLink{};
}

std::string Absolute(std::string_view ProjectDir, std::string_view Path)
{
	const std::string Slashed = WithSlashes(Path);
	if (BeginsWith(Slashed, "/") || Slashed.find(':') == 1)
	{
		return Slashed;
	}
	const std::string Root = WithSlashes(ProjectDir);
	return Root + (!Root.empty() && Root.back() == '/' ? "" : "/") + Slashed;
}

std::string InsideProject(std::string_view ProjectDir, std::string_view Path)
{
	const std::string Root = Absolute(ProjectDir, "");
	const std::string Whole = Absolute(ProjectDir, Path);
	const bool bOnDrive = Root.find(':') == 1;
	const bool bInside = bOnDrive ? BeginsWith(Lowered(Whole), Lowered(Root)) : BeginsWith(Whole, Root);
	return bInside && (Whole + "/").find("/../", Root.size() - 1) == Whole.npos ? Whole.substr(Root.size()) : "";
}

ERebuild RebuildAfter(std::string_view Path)
{
	if (HasExtension(Path, {"h", "hpp", "hxx", "cs", "uproject", "uplugin"}))
	{
		return ERebuild::Everything;
	}
	return HasExtension(Path, {"c", "cc", "cpp", "cxx", "inl", "m", "mm"}) ? ERebuild::Code : ERebuild::Nothing;
}
} // namespace Acp
