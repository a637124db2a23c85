#include "Model/AcpItem.h"

#include <utility>

namespace Acp
{
// The length of a control character or a change of writing direction at the start of Text, otherwise 0.
static size_t HiddenLength(std::string_view Text)
{
	const auto Byte = [Text](size_t Index) { return static_cast<unsigned char>(Text[Index]); };
	if (Byte(0) < 0x20)
	{
		return Byte(0) == '\t' ? 0 : 1;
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

static std::string Reveal(std::string_view Line)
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

bool FRun::operator==(const FRun& Other) const
{
	return Text == Other.Text && Tone == Other.Tone && Style == Other.Style && Heading == Other.Heading &&
		Link.Kind == Other.Link.Kind && Link.Line == Other.Link.Line && Link.Target == Other.Link.Target;
}

FStyledText& FStyledText::Add(std::string_view Text, ETone Tone, uint32_t Style, uint32_t Heading, const FLink& Link)
{
	if (Lines.empty())
	{
		Lines.emplace_back();
	}
	for (;;)
	{
		const size_t End = Text.find('\n');
		std::string_view Line = Text.substr(0, End);
		if (!Line.empty() && Line.back() == '\r' && End != Text.npos)
		{
			Line.remove_suffix(1);
		}
		if (!Line.empty())
		{
			Lines.back().push_back({Reveal(Line), Tone, Style, Heading, Link});
		}
		if (End == Text.npos)
		{
			return *this;
		}
		Lines.emplace_back();
		Text.remove_prefix(End + 1);
	}
}

FStyledText& FStyledText::Break()
{
	if (!Lines.empty())
	{
		Lines.emplace_back();
	}
	return *this;
}

std::string FStyledText::Plain() const
{
	std::string Text;
	for (const std::vector<FRun>& Line : Lines)
	{
		Text += &Line == &Lines.front() ? "" : "\n";
		for (const FRun& Run : Line)
		{
			Text += Run.Text;
		}
	}
	return Text;
}

FStyledText& FPart::Text()
{
	return Cells.empty() ? Cells.emplace_back() : Cells.back();
}

FControl& FPart::Button(std::string_view Label, FAction Action, EControl Kind)
{
	FControl& Control = Controls.emplace_back();
	Control.Kind = Kind;
	Control.Label = Brief(Label);
	Control.Action = std::move(Action);
	return Control;
}

FControl& FPart::Toggle(std::string_view Label, bool bOn, FAction Action)
{
	FControl& Control = Button(Label, std::move(Action), EControl::Toggle);
	Control.bOn = bOn;
	return Control;
}

FControl& FPart::Menu(std::string_view Label, std::function<std::vector<FMenuChoice>(const FPanel&)> Choices)
{
	FControl& Control = Button(Brief(Label, 36), nullptr, EControl::Menu);
	Control.Choices = std::move(Choices);
	return Control;
}

bool FPart::FitsWidgetsOf(const FPart& Other) const
{
	bool bFits = Subject == Other.Subject && Look == Other.Look && Indent == Other.Indent && bSpaced == Other.bSpaced &&
		Marker.empty() == Other.Marker.empty() && Cells.size() == Other.Cells.size() && Picture == Other.Picture &&
		Controls.size() == Other.Controls.size() && LeadingControls == Other.LeadingControls;
	for (size_t Index = 0; bFits && Index < Controls.size(); ++Index)
	{
		bFits = Controls[Index].Kind == Other.Controls[Index].Kind;
	}
	return bFits;
}

FPart& FItem::Add(ELook Look, bool bSpaced)
{
	FPart& Part = Parts.emplace_back();
	Part.Look = Look;
	Part.bSpaced = bSpaced;
	return Part;
}

FPart& FItem::Say(std::string_view Text, ETone Tone, uint32_t Style)
{
	FPart& Part = Add(ELook::Plain, true);
	Part.Text().Add(Text, Tone, Style);
	return Part;
}

FItem& FItem::About(acp_id Subject)
{
	for (FPart& Part : Parts)
	{
		Part.Subject = Subject;
	}
	return *this;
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
} // namespace Acp
