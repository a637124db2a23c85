#include "Model/AcpTerminalCommand.h"

#include <string_view>

namespace Acp
{
static std::string QuoteWord(std::string_view Word, EShell Shell)
{
	std::string Quoted = "'";
	for (size_t At = 0; At < Word.size(); ++At)
	{
		// PowerShell also ends a string at the curly quotes U+2018 to U+201B.
		const std::string_view Three = Word.substr(At, 3);
		if (Shell == EShell::PowerShell && Three.size() == 3 && Three >= "\xe2\x80\x98" && Three <= "\xe2\x80\x9b")
		{
			Quoted += Three;
		}
		if (Word[At] == '\'')
		{
			Quoted += Shell == EShell::Posix ? "'\\'" : "'";
		}
		Quoted += Word[At];
	}
	return Quoted + "'";
}

std::string FTerminalCommand::Quoted(EShell Shell) const
{
	const bool bPosix = Shell == EShell::Posix;
	std::string Line;
	if (!Folder.empty())
	{
		Line =
			bPosix ? "cd " + QuoteWord(Folder, Shell) + " && " : "cd -LiteralPath " + QuoteWord(Folder, Shell) + "; ";
	}
	Line += bPosix && !Environment.empty() ? "env -- " : "";
	for (const auto& [Name, Value] : Environment)
	{
		Line += bPosix ? QuoteWord(Name + "=" + Value, Shell) + " "
					   : "[Environment]::SetEnvironmentVariable(" + QuoteWord(Name, Shell) + ", " +
				QuoteWord(Value, Shell) + "); ";
	}
	Line += bPosix ? "" : "& ";
	for (const std::string& Word : Words)
	{
		Line += (&Word == &Words.front() ? "" : " ") + QuoteWord(Word, Shell);
	}
	return Line;
}
} // namespace Acp
