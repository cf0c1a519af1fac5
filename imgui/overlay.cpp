// Dear ImGui's platform and renderer: a viewer's events go in, and meshes come out.
#include "fonts.h"

#include <larch/extras/imgui.h>
#include <larch/larch.h>

#include <chrono>
#include <imgui.h>
#include <imgui_internal.h>
#include <new>

struct lr_imgui {
    lr_viewer *viewer;
    lr_imgui_fn build;
    void *user;
    ImGuiContext *context;
    lr_node *layer; // Has a child for each of Dear ImGui's draw commands.
    lr_image *glyphs;
    ImGuiID built_hash, shown_hash;
    bool scene_has_pointer; // A drag began outside the panels.
    double clock;
    lr_panel_fonts fonts;
};

static const float font_pixels = 15;

static double clock_seconds()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Dear ImGui's keys are numbers below 512. ASCII keeps its own, and the named keys follow.
static int key_number(int key)
{
    if (key >= LR_KEY_ESCAPE && key <= LR_KEY_END) return 128 + (key - LR_KEY_ESCAPE);
    return key < 128 ? key : 0;
}

static void map_keys(ImGuiIO &io)
{
    static const int keys[][2] = {
        {ImGuiKey_Tab, LR_KEY_TAB},
        {ImGuiKey_LeftArrow, LR_KEY_LEFT},
        {ImGuiKey_RightArrow, LR_KEY_RIGHT},
        {ImGuiKey_UpArrow, LR_KEY_UP},
        {ImGuiKey_DownArrow, LR_KEY_DOWN},
        {ImGuiKey_PageUp, LR_KEY_PAGE_UP},
        {ImGuiKey_PageDown, LR_KEY_PAGE_DOWN},
        {ImGuiKey_Home, LR_KEY_HOME},
        {ImGuiKey_End, LR_KEY_END},
        {ImGuiKey_Insert, LR_KEY_INSERT},
        {ImGuiKey_Delete, LR_KEY_DELETE},
        {ImGuiKey_Backspace, LR_KEY_BACKSPACE},
        {ImGuiKey_Enter, LR_KEY_ENTER},
        {ImGuiKey_Escape, LR_KEY_ESCAPE},
        {ImGuiKey_Space, ' '},
        {ImGuiKey_A, 'a'},
        {ImGuiKey_C, 'c'},
        {ImGuiKey_V, 'v'},
        {ImGuiKey_X, 'x'},
        {ImGuiKey_Y, 'y'},
        {ImGuiKey_Z, 'z'},
    };
    for (const auto &key : keys) io.KeyMap[key[0]] = key_number(key[1]);
}

static bool build_glyphs(lr_imgui *imgui)
{
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    unsigned char *pixels;
    int width, height;
    atlas->ClearTexData();
    atlas->GetTexDataAsAlpha8(&pixels, &width, &height);
    lr_release(imgui->glyphs);
    imgui->glyphs = lr_image_create(lr_context_of(imgui->layer), width, height, LR_PIXELS_ALPHA, pixels);
    atlas->SetTexID(imgui->glyphs);
    return imgui->glyphs;
}

static ImGuiID hash_of(const ImDrawData *data)
{
    ImGuiID hash = ImHashData(&data->DisplaySize, sizeof data->DisplaySize);
    for (int i = 0; i < data->CmdListsCount; i++) {
        const ImDrawList *list = data->CmdLists[i];
        hash = ImHashData(list->VtxBuffer.Data, (size_t)list->VtxBuffer.size_in_bytes(), hash);
        hash = ImHashData(list->CmdBuffer.Data, (size_t)list->CmdBuffer.size_in_bytes(), hash);
    }
    return hash;
}

// Returns whether the panels have changed.
static bool run_frame(lr_imgui *imgui)
{
    ImGuiIO &io = ImGui::GetIO();
    const double now = clock_seconds();
    io.DeltaTime = ImMax((float)(now - imgui->clock), 1e-6f);
    imgui->clock = now;
    ImGui::NewFrame();
    imgui->build(imgui->viewer, imgui->user);
    ImGui::Render();
    const ImGuiID earlier = imgui->built_hash;
    imgui->built_hash = hash_of(ImGui::GetDrawData());
    return imgui->built_hash != earlier;
}

// The viewer repeats keys itself, so each is a press and a release.
static bool take_key(lr_imgui *imgui, const lr_event *event)
{
    ImGuiIO &io = ImGui::GetIO();
    if (!io.WantCaptureKeyboard && !ImGui::GetActiveID()) return false;
    if (event->key < LR_KEY_ESCAPE && !io.KeyCtrl && !io.KeyAlt) io.AddInputCharacter((unsigned)event->key);
    io.KeysDown[key_number(event->key)] = true;
    run_frame(imgui);
    io.KeysDown[key_number(event->key)] = false;
    run_frame(imgui);
    return true;
}

static bool take_pointer(lr_imgui *imgui, const lr_event *event)
{
    ImGuiIO &io = ImGui::GetIO();
    const bool is_button = event->kind == LR_EVENT_PRESS || event->kind == LR_EVENT_RELEASE;
    if (event->kind == LR_EVENT_MOVE && event->button && imgui->scene_has_pointer) return false;
    const ImVec2 position((float)event->x, io.DisplaySize.y - (float)event->y);
    if (position.x != io.MousePos.x || position.y != io.MousePos.y) {
        io.MousePos = position;
        run_frame(imgui);
    }
    if (event->kind == LR_EVENT_PRESS) imgui->scene_has_pointer = !io.WantCaptureMouse;
    if (is_button && event->button >= LR_BUTTON_LEFT && event->button <= LR_BUTTON_MIDDLE)
        io.MouseDown[event->button - LR_BUTTON_LEFT] = event->kind == LR_EVENT_PRESS;
    if (event->kind == LR_EVENT_SCROLL) io.MouseWheelH = (float)event->dx, io.MouseWheel = (float)event->dy;
    if (is_button || event->kind == LR_EVENT_SCROLL) run_frame(imgui);
    if (event->kind == LR_EVENT_MOVE && !event->button) return false;
    return event->kind == LR_EVENT_SCROLL ? io.WantCaptureMouse : !imgui->scene_has_pointer;
}

// Each event gets a frame of its own, so that a quick click is not lost while a slow scene is drawn.
static bool on_event(lr_viewer *viewer, const lr_event *event, void *user)
{
    auto *imgui = static_cast<lr_imgui *>(user);
    if (!imgui->glyphs) return false;
    ImGui::SetCurrentContext(imgui->context);
    ImGuiIO &io = ImGui::GetIO();
    io.KeyShift = event->modifiers & LR_SHIFT;
    io.KeyCtrl = event->modifiers & LR_CONTROL;
    io.KeyAlt = event->modifiers & LR_ALT;
    bool kept = false;
    if (event->kind == LR_EVENT_KEY) {
        // An earlier key may have opened a field, which takes the focus over the next frames.
        for (int i = 0; i < 3; i++) run_frame(imgui);
        kept = take_key(imgui, event);
    } else if (event->kind == LR_EVENT_KEY_DOWN) {
        kept = io.WantTextInput;
    } else if (event->kind >= LR_EVENT_PRESS && event->kind <= LR_EVENT_SCROLL) {
        kept = take_pointer(imgui, event);
    }
    if (imgui->built_hash != imgui->shown_hash) lr_viewer_settings(viewer); // Asks for a frame.
    return kept;
}

static bool fill_mesh(lr_mesh *mesh, const ImDrawList *list, const ImDrawCmd &command)
{
    const ImDrawIdx *given = list->IdxBuffer.Data + command.IdxOffset;
    uint32_t first = UINT32_MAX, last = 0;
    for (unsigned i = 0; i < command.ElemCount; i++) {
        first = ImMin<uint32_t>(first, given[i]);
        last = ImMax<uint32_t>(last, given[i]);
    }
    ImVector<uint32_t> indices;
    indices.resize((int)command.ElemCount);
    for (int i = 0; i < indices.Size; i++) indices[i] = given[i] - first;
    const ImDrawVert *vertex = list->VtxBuffer.Data + command.VtxOffset + first;
    const size_t count = last - first + 1, stride = sizeof *vertex;
    return lr_mesh_clear(mesh) &&
           lr_mesh_set_array(mesh, LR_POSITION, {&vertex->pos, count, 2, LR_FLOAT, stride, LR_PER_VERTEX, false}) &&
           lr_mesh_set_array(mesh, LR_TEXCOORD0, {&vertex->uv, count, 2, LR_FLOAT, stride, LR_PER_VERTEX, false}) &&
           lr_mesh_set_array(mesh, LR_COLOR, {&vertex->col, count, 4, LR_UINT8, stride, LR_PER_VERTEX, true}) &&
           lr_mesh_add(mesh, LR_TRIANGLES, indices.Data, command.ElemCount);
}

// The texture is protected from the viewer's `t` key.
static bool fill_state(lr_state *state, const ImDrawCmd &command, int window_height)
{
    const ImVec4 &clip = command.ClipRect;
    const lr_rect box = {(int)clip.x, window_height - (int)clip.w, (int)clip.z - (int)clip.x,
                         (int)clip.w - (int)clip.y};
    lr_texture texture = lr_default_texture(static_cast<lr_image *>(command.GetTexID()));
    texture.min_filter = texture.mag_filter = LR_LINEAR;
    return lr_state_set_scissor(state, box) && lr_state_set_texture(state, 0, &texture) &&
           lr_state_set_priority(state, LR_SETTING_TEXTURE, 0, LR_PROTECTED) &&
           lr_state_set_priority(state, LR_MODE_TEXTURE_2D, 0, LR_PROTECTED);
}

static lr_node *child_for(lr_node *layer, size_t index)
{
    if (index < lr_child_count(layer)) return lr_child(layer, index);
    lr_mesh *mesh = lr_mesh_create(lr_context_of(layer));
    lr_node *child = lr_give_child(layer, lr_mesh_node_create(mesh));
    lr_release(mesh);
    return child;
}

static bool show(lr_node *layer, const ImDrawData *data)
{
    size_t used = 0;
    for (int i = 0; i < data->CmdListsCount; i++)
        for (const ImDrawCmd &command : data->CmdLists[i]->CmdBuffer) {
            const ImVec4 &clip = command.ClipRect;
            if (command.UserCallback || !command.ElemCount || clip.z <= clip.x || clip.w <= clip.y) continue;
            lr_node *child = child_for(layer, used++);
            if (!child || !fill_mesh(lr_node_mesh(child), data->CmdLists[i], command) ||
                !fill_state(lr_node_state(child), command, (int)data->DisplaySize.y))
                return false;
        }
    while (lr_child_count(layer) > used) lr_remove_child_at(layer, lr_child_count(layer) - 1);
    return true;
}

lr_imgui *lr_imgui_create(lr_viewer *viewer, lr_imgui_fn build, void *user)
{
    if (!viewer || !build) return nullptr;
    lr_node *layer = lr_give_child(lr_viewer_overlay(viewer), lr_transform_create(lr_context_of(viewer)));
    auto *imgui = layer ? new (std::nothrow) lr_imgui : nullptr;
    if (!imgui || !lr_viewer_add_handler(viewer, on_event, imgui)) return delete imgui, nullptr;
    *imgui = {viewer, build, user, ImGui::CreateContext(), layer, nullptr, 0, 0, false, clock_seconds(), {}};
    ImGui::SetCurrentContext(imgui->context);
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; // It would need frames while nothing else does.
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    map_keys(io);
    const float scale = (float)lr_viewer_scale(viewer);
    ImGui::GetStyle().ScaleAllSizes(scale);
    io.BackendRendererUserData = imgui;
    imgui->fonts.start(lr_context_of(viewer), ImFloor(font_pixels * scale));
    return imgui;
}

bool lr_imgui_update(lr_imgui *imgui)
{
    if (!imgui) return false;
    ImGui::SetCurrentContext(imgui->context);
    if (!imgui->glyphs && !build_glyphs(imgui)) return false;
    const lr_render_desc *settings = lr_viewer_settings(imgui->viewer);
    ImGui::GetIO().DisplaySize = ImVec2((float)settings->width, (float)settings->height);
    // A new window stays hidden for the frame in which it is measured, and its contents may move in the next.
    run_frame(imgui);
    if (run_frame(imgui)) run_frame(imgui);
    if (imgui->fonts.add_wanted()) {
        if (!build_glyphs(imgui)) return false;
        run_frame(imgui);
    }
    if (imgui->built_hash == imgui->shown_hash) return true;
    imgui->shown_hash = imgui->built_hash;
    const double unit = 1 / settings->pixel_scale;
    const lr_mat4 from_top = lr_mat4_compose({0, settings->height * unit, 0}, {0, 0, 0, 1}, {unit, -unit, 1});
    return lr_transform_set_matrix(imgui->layer, from_top) && show(imgui->layer, ImGui::GetDrawData());
}

void lr_imgui_need_text(const char *text)
{
    if (text) static_cast<lr_imgui *>(ImGui::GetIO().BackendRendererUserData)->fonts.ask_for(text);
}

void lr_imgui_destroy(lr_imgui *imgui)
{
    if (!imgui) return;
    ImGui::DestroyContext(imgui->context);
    lr_release(imgui->glyphs);
    lr_release(imgui->fonts.system);
    delete imgui;
}
