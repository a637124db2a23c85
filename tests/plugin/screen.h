// Stands in for the Slate widgets: it keeps what was described, and asks again only when they would.
#pragma once

#include <map>
#include <string>

#include "editor.h"

class FScreen
{
public:
	// The list is as high as this many lines of text.
	FScreen(Acp::FPanel& InPanel, size_t InLines)
		: Panel(InPanel)
		, Lines(InLines)
	{
	}

	// One frame in which the tab is visible.
	void Draw()
	{
		Panel.OnDrawn();
		if (std::exchange(Revision, Panel.Revision()) != Panel.Revision())
		{
			for (const Acp::ERegion Region : Order)
			{
				Regions[Region] = Panel.Describe(Region);
			}
		}
		const Acp::FTranscript* const Transcript = Panel.Shown();
		const size_t Count = Transcript != nullptr ? Transcript->ItemCount() : 0;
		const auto Wanted = static_cast<size_t>(Panel.BeforeListLayout(static_cast<double>(Offset)));
		// Downwards from the offset, then upwards if the end leaves room.
		std::map<size_t, FEntry> Visible;
		size_t Used = 0;
		size_t End = Offset = Wanted < Count ? Wanted : Count;
		while (Used < Lines && (End < Count || Offset > 0))
		{
			const size_t Place = End < Count ? End++ : --Offset;
			FEntry& Entry = Visible[Place] = std::move(List[Place]);
			if (!(Entry.Stamp == Transcript->Stamp(Place)))
			{
				Entry = {Transcript->Stamp(Place), Transcript->Describe(Place)};
				++Described;
			}
			Used += Height(Entry.Item);
		}
		List = std::move(Visible);
		Panel.AfterListLayout(static_cast<double>(Offset), End == Count);
	}

	// Whether what is kept is what the panel would describe now.
	bool IsCurrent() const
	{
		bool bCurrent = true;
		for (const auto& [Region, Item] : Regions)
		{
			bCurrent = bCurrent && Text(Item) == Text(Panel.Describe(Region));
		}
		for (const auto& [Place, Entry] : List)
		{
			bCurrent = bCurrent && Text(Entry.Item) == Text(Panel.Shown()->Describe(Place));
		}
		return bCurrent;
	}

	// Buttons are [Label], or (Label) when disabled; menus [Label v]; toggles [x] Label; links {Words}.
	std::string Text() const
	{
		std::string All;
		for (const Acp::FItem* const Item : Items())
		{
			All += Text(*Item);
		}
		return All;
	}

	std::string Text(Acp::ERegion Region) { return Text(Regions[Region]); }

	// The lowest control on screen with this label; an input goes by its tip.
	const Acp::FControl* Find(const std::string& Label) const
	{
		const Acp::FControl* Found = nullptr;
		EachPart(
			[&](const Acp::FPart& Part)
			{
				for (const Acp::FControl& Control : Part.Controls)
				{
					const std::string& Name = Control.Kind == Acp::EControl::Input ? Control.Tip : Control.Label;
					Found = Name == Label && Control.bEnabled ? &Control : Found;
				}
			});
		return Found;
	}

	bool Click(const std::string& Label)
	{
		const Acp::FControl* const Control = Find(Label);
		return Control != nullptr && Control->Action && (Panel.Run(Control->Action), true);
	}

	std::vector<Acp::FMenuChoice> Menu(const std::string& Label) const
	{
		const Acp::FControl* const Control = Find(Label);
		return Control != nullptr && Control->Choices ? Control->Choices(Panel) : std::vector<Acp::FMenuChoice>{};
	}

	template <typename FVisit> void EachPart(FVisit&& Visit) const
	{
		for (const Acp::FItem* const Item : Items())
		{
			for (const Acp::FPart& Part : Item->Parts)
			{
				Visit(Part);
			}
		}
	}

	// The first item on screen, which the user moves by scrolling.
	size_t Offset = 0;
	// How many items have been described so far.
	size_t Described = 0;

private:
	struct FEntry
	{
		Acp::FItemStamp Stamp;
		Acp::FItem Item;
	};

	static constexpr Acp::ERegion Order[] = {Acp::ERegion::Header, Acp::ERegion::Bar, Acp::ERegion::Welcome,
		Acp::ERegion::Card, Acp::ERegion::CardButtons, Acp::ERegion::Tray, Acp::ERegion::Footer};

	std::vector<const Acp::FItem*> Items() const
	{
		std::vector<const Acp::FItem*> All;
		for (const auto& [Region, Item] : Regions)
		{
			if (Region != Acp::ERegion::Welcome || Panel.Shown() == nullptr)
			{
				All.push_back(&Item);
				continue;
			}
			for (const auto& Entry : List)
			{
				All.push_back(&Entry.second.Item);
			}
		}
		return All;
	}

	// In lines of 100 bytes.
	static size_t Height(const Acp::FItem& Item)
	{
		size_t Count = 0;
		for (const Acp::FPart& Part : Item.Parts)
		{
			size_t Bytes = Part.Cells.empty() ? 100 : 0;
			for (size_t Line = 0; !Part.Cells.empty() && Line < Part.Cells.back().Lines.size(); ++Line)
			{
				size_t InLine = 0;
				for (const Acp::FRun& Run : Part.Cells.back().Lines[Line])
				{
					InLine += Run.Text.size();
				}
				Bytes += InLine / 100 * 100 + 100;
			}
			Count += Bytes / 100;
		}
		return Count;
	}

	static std::string Text(const Acp::FControl& Control)
	{
		switch (Control.Kind)
		{
		case Acp::EControl::Menu:
			return "[" + Control.Label + " v] ";
		case Acp::EControl::Toggle:
			return (Control.bOn ? "[x] " : "[ ] ") + Control.Label + " ";
		case Acp::EControl::Input:
			return "<" + (Control.Value.empty() ? Control.Label : Control.Value) + "> ";
		default:
			return Control.bEnabled ? "[" + Control.Label + "] " : "(" + Control.Label + ") ";
		}
	}

	static std::string Text(const Acp::FStyledText& Cell)
	{
		std::string All;
		for (const std::vector<Acp::FRun>& Line : Cell.Lines)
		{
			All += &Line == &Cell.Lines.front() ? "" : "\n";
			for (const Acp::FRun& Run : Line)
			{
				All += Run.Link.Kind == ACP_LINK_NONE ? Run.Text : "{" + Run.Text + "}";
			}
		}
		return All;
	}

	static std::string Text(const Acp::FItem& Item)
	{
		std::string All;
		for (const Acp::FPart& Part : Item.Parts)
		{
			for (size_t Index = 0; Index < Part.LeadingControls; ++Index)
			{
				All += Text(Part.Controls[Index]);
			}
			All += Part.Marker.empty() ? "" : Part.Marker + " ";
			for (const Acp::FStyledText& Cell : Part.Cells)
			{
				All += Text(Cell) + (&Cell == &Part.Cells.back() ? " " : " | ");
			}
			for (size_t Index = Part.LeadingControls; Index < Part.Controls.size(); ++Index)
			{
				All += Text(Part.Controls[Index]);
			}
			All += Part.Picture ? Part.Picture->MimeType + " of " + std::to_string(Part.Picture->File.size()) + " bytes"
								: "";
			All.erase(All.find_last_not_of(' ') + 1) += "\n";
		}
		return All;
	}

	Acp::FPanel& Panel;
	size_t Lines;
	uint64_t Revision = 0;
	std::map<Acp::ERegion, Acp::FItem> Regions;
	std::map<size_t, FEntry> List;
};
