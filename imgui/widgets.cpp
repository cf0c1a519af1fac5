// The command's widgets, in Dear ImGui's calls.
#include "widgets.h"

#include <imgui.h>
#include <imgui_internal.h>
#include <initializer_list>
#include <larch/extras/imgui.h>

static const ImVec4 accent(0.20f, 0.42f, 0.68f, 1), amber(1, 0.75f, 0.3f, 1);

static ImVec4 grey(float level, float alpha = 1) { return {level, level * 1.04f, level * 1.16f, alpha}; }
static ImVec2 point_of(lr_vec2 point) { return {(float)point.x, (float)point.y}; }
static ImU32 color_of(lr_color color) { return ImGui::GetColorU32(ImVec4(color.r, color.g, color.b, color.a)); }

void ui_use_style(double scale)
{
    ImGuiStyle &style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = style.ItemSpacing = {8, 6};
    style.FramePadding = {8, 5};
    style.WindowMinSize = {1, 1};
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
    style.WindowBorderSize = 0;
    style.ScrollbarSize = 12;
    style.ScaleAllSizes((float)scale);
    ImVec4 *colors = style.Colors;
    colors[ImGuiCol_Text] = {0.91f, 0.92f, 0.94f, 1};
    colors[ImGuiCol_TextDisabled] = grey(0.6f);
    colors[ImGuiCol_WindowBg] = grey(0.11f);
    colors[ImGuiCol_MenuBarBg] = grey(0.08f);
    colors[ImGuiCol_PopupBg] = grey(0.13f);
    colors[ImGuiCol_ScrollbarBg] = grey(0, 0);
    colors[ImGuiCol_Border] = colors[ImGuiCol_Separator] = grey(0.26f);
    colors[ImGuiCol_FrameBg] = colors[ImGuiCol_Button] = grey(0.2f);
    for (ImGuiCol part :
         {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered})
        colors[part] = grey(0.28f);
    colors[ImGuiCol_Header] = colors[ImGuiCol_HeaderActive] = colors[ImGuiCol_ButtonActive] =
        colors[ImGuiCol_SliderGrab] = accent;
}

int ui_em(void) { return (int)ImGui::GetFontSize(); }
int ui_bar_height(void) { return (int)(ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y); }

int ui_begin_menu_bar(void)
{
    const float height = ImGui::GetFrameHeight();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({ImGui::GetIO().DisplaySize.x, height});
    ImGui::Begin("menus", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_MenuBar);
    ImGui::BeginMenuBar();
    return (int)height;
}

void ui_end_menu_bar(void)
{
    ImGui::EndMenuBar();
    ImGui::End();
}

bool ui_begin_menu(const char *label) { return ImGui::BeginMenu(label); }
void ui_end_menu(void) { ImGui::EndMenu(); }
bool ui_menu_item(const char *label, const char *key, bool on) { return ImGui::MenuItem(label, key, on); }

bool ui_close_menus(void)
{
    const bool open = !GImGui->OpenPopupStack.empty();
    if (open) ImGui::ClosePopupToLevel(0, true);
    return open;
}

void ui_begin_panel(const char *id, lr_rect box)
{
    ImGui::SetNextWindowPos({(float)box.x, (float)box.y});
    ImGui::SetNextWindowSize({(float)ImMax(box.width, 1), (float)ImMax(box.height, 1)});
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing |
                     ImGuiWindowFlags_NoScrollWithMouse);
}

void ui_end_panel(void) { ImGui::End(); }
void ui_begin_part(const char *id, int height) { ImGui::BeginChild(id, {0, (float)height}); }
void ui_end_part(void) { ImGui::EndChild(); }
void ui_same_line(void) { ImGui::SameLine(); }
void ui_separator(void) { ImGui::Separator(); }

static void write(ui_tone tone, const char *text)
{
    const ImVec4 *colors = ImGui::GetStyle().Colors;
    ImGui::PushStyleColor(ImGuiCol_Text,
                          tone == UI_WARNING ? amber : colors[tone == UI_DIM ? ImGuiCol_TextDisabled : ImGuiCol_Text]);
    lr_imgui_need_text(text);
    ImGui::TextUnformatted(text);
    ImGui::PopStyleColor();
}

void ui_text(ui_tone tone, const char *text)
{
    ImGui::AlignTextToFramePadding();
    write(tone, text);
}

void ui_paragraph(ui_tone tone, const char *text)
{
    ImGui::PushTextWrapPos();
    write(tone, text);
    ImGui::PopTextWrapPos();
}

void ui_property(const char *name_text, const char *text)
{
    const float column = 5.5f * ImGui::GetFontSize();
    ui_paragraph(UI_DIM, name_text);
    if (ImGui::GetItemRectSize().x < column) ImGui::SameLine(column);
    ImGui::SetCursorPosX(column);
    ui_paragraph(UI_PLAIN, text);
}

bool ui_button(const char *label, bool on, int least_width)
{
    const float width = ImGui::CalcTextSize(label, nullptr, true).x + 2 * ImGui::GetStyle().FramePadding.x;
    if (on) ImGui::PushStyleColor(ImGuiCol_Button, accent), ImGui::PushStyleColor(ImGuiCol_ButtonHovered, accent);
    const bool pressed = ImGui::Button(label, {ImMax(width, (float)least_width), 0});
    if (on) ImGui::PopStyleColor(2);
    return pressed;
}

bool ui_slider(const char *id, double *value, double least, double most, const char *format)
{
    ImGui::SetNextItemWidth(-FLT_MIN);
    return ImGui::SliderScalar(id, ImGuiDataType_Double, value, &least, &most, format,
                               ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
}

bool ui_search_field(char *text, size_t size, bool take_focus)
{
    if (take_focus) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    lr_imgui_need_text(text);
    return ImGui::InputTextWithHint("##search", "Search", text, size);
}

static void draw_text(ImVec2 position, ImGuiCol color, const char *text)
{
    lr_imgui_need_text(text);
    ImGui::GetWindowDrawList()->AddText(position, ImGui::GetColorU32(color), text);
}

size_t ui_choice(const char *id, int width, size_t chosen, size_t count, ui_text_fn text_of, void *user)
{
    ImGui::SetNextItemWidth((float)width);
    const bool open = ImGui::BeginCombo(id, nullptr, ImGuiComboFlags_CustomPreview);
    const size_t shown = chosen;
    for (size_t i = 0; open && i < count; i++) {
        ImGui::PushID((int)i);
        const ImVec2 position = ImGui::GetCursorScreenPos();
        if (ImGui::Selectable("", i == shown)) chosen = i;
        draw_text(position, ImGuiCol_Text, text_of(user, i));
        ImGui::PopID();
    }
    if (open) ImGui::EndCombo();
    if (ImGui::BeginComboPreview()) {
        write(UI_PLAIN, text_of(user, shown));
        ImGui::EndComboPreview();
    }
    return chosen;
}

// From the left: the arrow, the name, the note, and an eye that hides. Deep rows stop moving to the right.
static ui_row_action tree_row(const ui_row &row)
{
    const float em = ImGui::GetFontSize(), width = ImGui::GetContentRegionAvail().x;
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const float arrow = start.x + ImMin(ImFloor(0.8f * em) * (float)row.depth, ImFloor(width / 2));
    const float name = arrow + ImFloor(1.2f * em), eye = start.x + width - 1.5f * em, pointer = ImGui::GetMousePos().x;
    ImGui::Selectable("", row.selected);
    ui_row_action action = UI_NOTHING;
    if (ImGui::IsItemClicked())
        action = pointer >= eye                       ? UI_HIDE
                 : pointer < name && row.has_children ? UI_FOLD
                 : ImGui::IsMouseDoubleClicked(0)     ? UI_ACTIVATE
                                                      : UI_SELECT;
    ImDrawList *list = ImGui::GetWindowDrawList();
    const ImU32 dim = ImGui::GetColorU32(ImGuiCol_TextDisabled);
    if (row.has_children)
        ImGui::RenderArrow(list, {arrow, start.y + 0.15f * em}, dim, row.open ? ImGuiDir_Down : ImGuiDir_Right, 0.7f);
    list->PushClipRect({name, start.y - em}, {eye, start.y + 2 * em}, true);
    draw_text({name, start.y}, row.hidden ? ImGuiCol_TextDisabled : ImGuiCol_Text, row.text);
    const float text_width = *row.text ? ImGui::CalcTextSize(row.text).x + ImFloor(em / 2) : 0;
    draw_text({name + text_width, start.y}, row.selected && !*row.text ? ImGuiCol_Text : ImGuiCol_TextDisabled,
              row.note_text);
    list->PopClipRect();
    const ImVec2 pupil(eye + 0.8f * em, start.y + em / 2);
    list->AddCircle(pupil, 0.36f * em, dim);
    if (!row.hidden) list->AddCircleFilled(pupil, 0.2f * em, ImGui::GetColorU32(ImGuiCol_Text));
    return action;
}

ui_row_action ui_tree(size_t count, ui_row_fn row_at, void *user, size_t *index)
{
    const float height = ImGui::GetTextLineHeightWithSpacing(), top = (float)*index * height - ImGui::GetScrollY();
    if (*index < count && (top < 0 || top + height > ImGui::GetWindowHeight())) ImGui::SetScrollFromPosY(top);
    ui_row_action action = UI_NOTHING;
    ImGuiListClipper clipper;
    clipper.Begin((int)ImMin<size_t>(count, INT_MAX), height);
    while (clipper.Step())
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
            ImGui::PushID(i);
            const ui_row_action own = tree_row(row_at(user, (size_t)i));
            if (own) action = own, *index = (size_t)i;
            ImGui::PopID();
        }
    return action;
}

void ui_line(lr_vec2 from, lr_vec2 to, lr_color color)
{
    ImGui::GetBackgroundDrawList()->AddLine(point_of(from), point_of(to), color_of(color), ImGui::GetFontSize() / 7.5f);
}

static ImVec2 corner_of(lr_vec2 center, ImVec2 size)
{
    return {ImFloor((float)center.x - size.x / 2 + 0.5f), ImFloor((float)center.y - size.y / 2 + 0.5f)};
}

void ui_dot(lr_vec2 center, double radius, lr_color color, const char *text)
{
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    list->AddCircleFilled(point_of(center), (float)radius, color_of(color));
    list->AddText(corner_of(center, ImGui::CalcTextSize(text)), IM_COL32_BLACK, text);
}

void ui_tag(lr_vec2 center, const char *text)
{
    const ImVec2 size = ImGui::CalcTextSize(text), corner = corner_of(center, size),
                 pad = ImGui::GetStyle().FramePadding;
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    list->AddRectFilled({corner.x - pad.x, corner.y - pad.y}, {corner.x + size.x + pad.x, corner.y + size.y + pad.y},
                        ImGui::GetColorU32(ImGuiCol_WindowBg), ImGui::GetStyle().FrameRounding);
    list->AddText(corner, ImGui::GetColorU32(ImGuiCol_Text), text);
}
