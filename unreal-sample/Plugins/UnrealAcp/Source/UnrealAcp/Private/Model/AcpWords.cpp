#include "Model/AcpWords.h"

namespace Acp
{
// The length of a control character or a change of writing direction at the start of Text, otherwise 0.
static size_t HiddenLength(std::string_view Text)
{
	const auto Byte = [Text](size_t Index) { return static_cast<unsigned char>(Text[Index]); };
	if (Byte(0) < 0x7f)
	{
		return Byte(0) >= 0x20 || Byte(0) == '\t' ? 0 : 1;
	}
	// U+007F to U+009F.
	if (Byte(0) == 0x7f || (Byte(0) == 0xc2 && Text.size() > 1 && Byte(1) < 0xa0))
	{
		return Byte(0) == 0x7f ? 1 : 2;
	}
	if (Byte(0) != 0xe2 || Text.size() < 3)
	{
		return 0;
	}
	// U+2028 to U+202E, and U+2066 to U+2069.
	const bool bHidden = (Byte(1) == 0x80 && Byte(2) >= 0xa8 && Byte(2) <= 0xae) ||
		(Byte(1) == 0x81 && Byte(2) >= 0xa6 && Byte(2) <= 0xa9);
	return bHidden ? 3 : 0;
}

std::string Reveal(std::string_view Line)
{
	std::string Shown;
	size_t Copied = 0;
	for (size_t At = 0; At < Line.size(); ++At)
	{
		if (const size_t Hidden = HiddenLength(Line.substr(At)))
		{
			Shown.append(Line.substr(Copied, At - Copied)).append("\xef\xbf\xbd");
			Copied = At + Hidden;
		}
	}
	Shown.append(Line.substr(Copied));
	return Shown;
}

std::string_view Head(std::string_view Text, size_t Bytes)
{
	while (Bytes > 0 && Bytes < Text.size() && (static_cast<unsigned char>(Text[Bytes]) & 0xc0) == 0x80)
	{
		--Bytes;
	}
	return Text.substr(0, Bytes);
}

std::string Brief(std::string_view Text, size_t Bytes)
{
	std::string_view Line = Head(Text, Bytes);
	Line = Line.substr(0, Line.find_first_of("\r\n"));
	return Reveal(Line) + (Line.size() < Text.size() ? "..." : "");
}

std::string Counted(size_t Count, const char* Noun)
{
	return std::to_string(Count) + " " + Noun + (Count == 1 ? "" : "s");
}

std::string Lowered(std::string_view Text)
{
	std::string Lower(Text);
	for (char& Letter : Lower)
	{
		Letter = Letter >= 'A' && Letter <= 'Z' ? static_cast<char>(Letter - 'A' + 'a') : Letter;
	}
	return Lower;
}
} // namespace Acp
