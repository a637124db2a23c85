// What a conversation cannot reach, or cannot reach on purpose.
#include <cstring>

#include "editor.h"

using namespace Acp;

static int Failures = 0;

#define EXPECT(...) \
	((__VA_ARGS__) ? 0 : (std::fprintf(stderr, "units.cpp:%d: %s\n", __LINE__, #__VA_ARGS__), ++Failures))

static bool Says(const std::string& Text, const char* Words)
{
	return Text.find(Words) != Text.npos;
}

static uint32_t PretendedAbi = 0;

static void TheLoaderNamesWhatIsWrong()
{
	const auto Load = [](uint32_t Abi, const char* Lacking)
	{
		PretendedAbi = Abi;
		FDynamicLoader Loader = Dlopen();
		Loader.Open = [](const std::string&) -> void* { return &PretendedAbi; };
		Loader.Find = [Lacking](void*, const char* Name)
		{ return std::strcmp(Name, Lacking) == 0 ? nullptr : reinterpret_cast<void*>(+[] { return PretendedAbi; }); };
		return LoadApi("/", Loader);
	};
	constexpr uint32_t Ours = ACP_ABI_MAJOR << 16 | ACP_ABI_MINOR;
	EXPECT(Load(Ours, "").IsLoaded());
	EXPECT(Load(Ours + 1, "").IsLoaded());
	EXPECT(Says(Load(99 << 16 | 2, "acp_undo").Problem, "has ABI 99.2, but the plugin needs"));
	EXPECT(Says(Load(Ours, "acp_undo").Problem, "has no acp_undo"));
	EXPECT(Says(Load(Ours, "acp_abi_version").Problem, "has no acp_abi_version"));
	EXPECT(Load(Ours, "acp_undo").acp_tick == nullptr);
	EXPECT(Says(LoadByDlopen(__FILE__).Problem, "could not be loaded"));
	EXPECT(Says(LibraryPath("/P"), "/P/Source/ThirdParty/UnrealAcpLibrary/"));
}

static void OnlyThreeKindsOfLinkOpen(const char* Library)
{
	EXPECT(LoadByDlopen(Library).IsLoaded());
	for (const char* const Target : {"https://example.com/a?b=c%20d#e", "HTTP://example.com"})
	{
		EXPECT(MayOpen({ACP_LINK_WEB, 0, Target}));
	}
	for (const char* const Target : {"file:///etc/passwd", "javascript:alert(1)", "steam://run/1", "httpsx://a",
			 "https://a\" --flag", "https://a\nb", "", "/Game/Door"})
	{
		EXPECT(!MayOpen({ACP_LINK_WEB, 0, Target}));
	}
	EXPECT(MayOpen({ACP_LINK_ASSET, 0, "/Game/Maps/Main.Main"}));
	for (const char* const Target : {"Game/Door", "/Game//Door", "/Game/../../Door", "/Game/Door'x", ""})
	{
		EXPECT(!MayOpen({ACP_LINK_ASSET, 0, Target}));
	}
	for (const char* const Target : {"Source/Door.cpp", "C:\\Unreal Projects\\Door.H", "/home/me/Game.ini"})
	{
		EXPECT(MayOpen({ACP_LINK_SOURCE, 0, Target}));
	}
	for (const char* const Target : {"Build.bat", "Door.cpp.exe", "\\\\share\\Door.cpp", "/\\share/Door.cpp",
			 "run.exe:Door.cpp", "a\" & b.cpp", "$(id).cpp", "`id`.cpp", "Door.cpp(run)", "Door.cpp:12", "cpp", ""})
	{
		EXPECT(!MayOpen({ACP_LINK_SOURCE, 0, Target}));
	}
	EXPECT(!MayOpen({ACP_LINK_NONE, 0, "https://example.com"}) && !MayOpen({77, 0, "https://example.com"}));
}

static void PathsStayInTheProject()
{
	EXPECT(InsideProject("/p/Keep/", "/p/Keep/Source/A.cpp") == "Source/A.cpp");
	EXPECT(InsideProject("/p/Keep", "Source/A.cpp") == "Source/A.cpp");
	EXPECT(InsideProject("C:/Games/Keep/", "c:\\games\\keep\\Source\\A.cpp") == "Source/A.cpp");
	EXPECT(InsideProject("/p/../p/Keep", "A.cpp") == "A.cpp");
	for (const char* const Path :
		{"/p/Keeper/A.cpp", "/p/keep/A.cpp", "../A.cpp", "/p/Keep/Source/../../A.cpp", "//share/A.cpp"})
	{
		EXPECT(InsideProject("/p/Keep", Path).empty());
	}
	EXPECT(
		RebuildAfter("Source/A.CPP") == ERebuild::Code && RebuildAfter("Source/Keep.Build.cs") == ERebuild::Everything);
	EXPECT(RebuildAfter("Config/DefaultGame.ini") == ERebuild::Nothing);
}

static void ACommandsWordsStayWords()
{
	const FTerminalCommand Command{"/a b", {{"K", "$x"}}, {"/bin/agent", "it's; \xe2\x80\x99"}};
	EXPECT(Command.Quoted(EShell::Posix) == "cd '/a b' && env -- 'K=$x' '/bin/agent' 'it'\\''s; \xe2\x80\x99'");
	EXPECT(Command.Quoted(EShell::PowerShell) ==
		"cd -LiteralPath '/a b'; [Environment]::SetEnvironmentVariable('K', '$x'); "
		"& '/bin/agent' 'it''s; \xe2\x80\x99\xe2\x80\x99'");
}

static void SettingsSurviveTheirFile()
{
	const FSettings Typed = FSettings::FromText(
		" agent = Claude \r\nnoise\r\nArgument=--a=b\r\nArgument=\r\nREVIEW=False\r\nContext=false");
	EXPECT(Typed.Agent == "claude" && Typed.Arguments == std::vector<std::string>{"--a=b", ""});
	EXPECT(Typed.Flags == ACP_FLAG_NO_REVIEW && !Typed.bSendsContext);
	EXPECT(FSettings::FromText(Typed.ToText()).RunsTheSameAs(Typed));
	EXPECT(FSettings::FromText("StudioKit=maybe").Flags == 0);
	FSettings Pasted;
	Pasted.Program = "/bin/a\nStudioKit=false";
	EXPECT(FSettings::FromText(Pasted.ToText()).Flags == 0);
}

static void NoCharacterHidesText()
{
	EXPECT(FStyledText().Add("a\r\nb\rc\x1b\td \xe2\x80\xae!").Plain() ==
		"a\nb\xef\xbf\xbd"
		"c\xef\xbf\xbd\td \xef\xbf\xbd!");
	EXPECT(FStyledText().Add(std::string_view("a\0b", 3)).Plain() ==
		"a\xef\xbf\xbd"
		"b");
	EXPECT(Reveal("\x7f \xc2\x85 \xc2\xa9") == "\xef\xbf\xbd \xef\xbf\xbd \xc2\xa9");
	EXPECT(Brief("T\xc3\xbcr", 2) == "T..." && Brief("one\ntwo") == "one..." && Brief("short") == "short");
}

// Applies an event with slices that are over at once, and says how many it took.
static size_t ApplySlowly(FTranscript& Transcript, const acp_event& Event)
{
	FSlice Slice;
	size_t Slices = 0;
	for (bool bDone = false; !bDone; ++Slices)
	{
		Slice.Begin({});
		bDone = Transcript.Apply(Event, Slice);
		Transcript.Layout();
		Transcript.Describe(Transcript.ItemCount() - 1);
	}
	return Slices;
}

static void LongEventsSpreadOverFramesAndLoseNothing()
{
	FTranscript Transcript;
	acp_row Row{};
	Row.kind = ACP_ROW_AGENT;
	acp_event Event{ACP_EVENT_ROW_ADDED, 0, 1, 7, {}, {}};
	Event.data.row = &Row;
	ApplySlowly(Transcript, Event);

	std::vector<std::string> Lines(5000);
	std::vector<acp_block> Blocks(Lines.size());
	std::vector<const acp_block*> Pointers;
	std::string Code;
	for (size_t Index = 0; Index < Lines.size(); ++Index)
	{
		Lines[Index] = "line " + std::to_string(Index);
		Blocks[Index].kind = ACP_BLOCK_CODE_LINE;
		Blocks[Index].continues = Index > 0;
		Blocks[Index].text = Str(Lines[Index]);
		Pointers.push_back(&Blocks[Index]);
		Code += (Index > 0 ? "\n" : "") + Lines[Index];
	}
	acp_blocks Change{0, Pointers.data(), Pointers.size()};
	Event.kind = ACP_EVENT_ROW_BLOCKS;
	Event.data.blocks = &Change;
	EXPECT(ApplySlowly(Transcript, Event) > 100);
	EXPECT(Transcript.AllRows()[0].Body.CodeAt(0) == Code);

	// The tail comes again, across a seam between pieces.
	const FItemStamp First = Transcript.Stamp(0);
	const FItemStamp Last = Transcript.Stamp(Transcript.ItemCount() - 1);
	Change = {4900, Pointers.data() + 4900, 100};
	ApplySlowly(Transcript, Event);
	EXPECT(Transcript.AllRows()[0].Body.CodeAt(0) == Code);
	EXPECT(Transcript.Stamp(0) == First && !(Transcript.Stamp(Transcript.ItemCount() - 1) == Last));

	const acp_image Image{Str("image/png"), reinterpret_cast<const uint8_t*>(Code.data()), Code.size()};
	Event.kind = ACP_EVENT_ROW_IMAGE;
	Event.data.image = &Image;
	EXPECT(ApplySlowly(Transcript, Event) > 1);
	EXPECT(Transcript.Describe(Transcript.ItemCount() - 1).Parts[0].Picture->File == Code);

	std::vector<acp_diff_line> DiffLines;
	for (const std::string& Line : Lines)
	{
		DiffLines.push_back({ACP_LINE_ADDED, Str(Line)});
	}
	const acp_hunk Hunk{1, 1, DiffLines.data(), DiffLines.size()};
	const acp_hunk* const Hunks[] = {&Hunk, &Hunk};
	const acp_diff Diff{Str("A.cpp"), 10000, 0, 0, Hunks, 2};
	FBody Body;
	FSlice Slice;
	size_t Slices = 0;
	for (bool bDone = false; !bDone; ++Slices)
	{
		Slice.Begin({});
		bDone = Body.AddDiff(Diff, Slice);
	}
	EXPECT(Slices > 100 && Body.Plain() == "A.cpp\n@@ line 1\n" + Code + "\n@@ line 1\n" + Code);

	Slice.Begin({});
	EXPECT(!Transcript.Dismantle(Slice));
	Slice.Begin(std::chrono::hours(1));
	EXPECT(Transcript.Dismantle(Slice));
}

static void PlainTextIsCutBetweenLinesOrCharacters()
{
	std::string Text;
	for (int Index = 0; Index < 9000; ++Index)
	{
		Text += Index < 3000 ? "a line\n" : "\xe5\x85\x89";
	}
	FBody Body;
	Body.AddText(Text, false);
	EXPECT(Body.Plain() == Text && Body.PieceCount() > 8);
	for (size_t Piece = 0; Piece < Body.PieceCount(); ++Piece)
	{
		FItem Item;
		Body.Describe(Piece, ETone::Normal, Item);
		const std::string Shown = Item.Parts[0].Cells[0].Plain();
		EXPECT(Shown.size() <= 4096 && (Shown.rfind("a line", 0) == 0 || Shown[0] == '\xe5'));
	}
}

int RunUnits(const char* Library)
{
	TheLoaderNamesWhatIsWrong();
	OnlyThreeKindsOfLinkOpen(Library);
	PathsStayInTheProject();
	ACommandsWordsStayWords();
	SettingsSurviveTheirFile();
	NoCharacterHidesText();
	LongEventsSpreadOverFramesAndLoseNothing();
	PlainTextIsCutBetweenLinesOrCharacters();
	return Failures == 0 ? 0 : 1;
}
