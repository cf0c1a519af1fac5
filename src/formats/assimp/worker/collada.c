// Rewrites the few COLLADA elements whose meaning would not survive Assimp, in forms that do.
#include "formats/assimp/worker/rewriter.h"
#include "math/vector.h"

#include <stdio.h>
#include <string.h>

// Where these are absent, Assimp makes up a value that COLLADA does not. The file's own comes later, and wins.
static const struct {
    const char *tag, *content;
} defaults[] = {
    {"phong", "<specular><color>0 0 0 1</color></specular>"},
    {"blinn", "<specular><color>0 0 0 1</color></specular>"},
    {"lambert", "<specular><color>0 0 0 1</color></specular>"},
    {"constant", "<diffuse><color>0 0 0 1</color></diffuse>"},
    {"skin", "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>"},
};

// Assimp gives a mesh that has no material the one whose id sorts first.
static const char default_material[] =
    "<library_effects><effect id=' '/></library_effects><library_materials><material id=' ' "
    "name='" AI_DEFAULT_MATERIAL_NAME "'><instance_effect url='# '/></material></library_materials>";

// 0 if there is no such element.
static double number_in(span text, const char *opening)
{
    double number;
    span content = element_text(text, opening);
    return take_number(&content, &number) ? number : 0;
}

// A camera gives one or two of width, height and aspect ratio, and Assimp is right only with the first and the last.
// It takes an orthographic camera for a perspective one, so that one's width is made negative.
static void rewrite_projection(rewriter *out, span tag, bool orthographic)
{
    span all = {tag.start, strstr(tag.end, orthographic ? "</orthographic>" : "</perspective>")};
    if (!all.end) return;
    double x = number_in(all, orthographic ? "<xmag" : "<xfov"), y = number_in(all, orthographic ? "<ymag" : "<yfov");
    if (!orthographic) x = tan(lr_radians(x) / 2), y = tan(lr_radians(y) / 2);
    double aspect = x > 0 && y > 0 ? x / y : number_in(all, "<aspect_ratio");
    if (!(aspect > 0)) aspect = 1;
    if (!(x > 0)) x = y * aspect;
    char text[256];
    snprintf(text, sizeof text,
             "perspective><xfov>%.9g</xfov><aspect_ratio>%.9g</aspect_ratio><znear>%.9g</znear><zfar>%.9g</zfar>"
             "</perspective",
             orthographic ? -x : 2 * lr_degrees(atan(x)), aspect, number_in(all, "<znear"), number_in(all, "<zfar"));
    replace_text(out, tag.start, strchr(all.end, '>'), text);
}

static void note_texcoord_set(source_file *file, span tag)
{
    double set;
    span value = attribute_value(tag, "set=");
    if (!take_number(&value, &set)) set = 0;
    if (text_after(tag, "TEXCOORD").start && set >= 0 && set < file->first_texcoord_set)
        file->first_texcoord_set = (float)set;
}

// `tag` lies between '<' and '>'.
static void rewrite_tag(rewriter *out, span tag, bool *in_geometry)
{
    const char *content = tag.end + 1;
    if (out->file->morph_count) rewrite_morph_tag(out, tag);
    if (is_tag(tag.start, "input")) note_texcoord_set(out->file, tag);
    if (is_tag(tag.start, "instance_material")) out->file->binds_materials = true;
    if (tag.end[-1] == '/' || out->copied > content) return;
    for (size_t i = 0; i < LR_COUNT_OF(defaults); i++)
        if (is_tag(tag.start, defaults[i].tag)) replace_text(out, content, content, defaults[i].content);
    if (is_tag(tag.start, "perspective") || is_tag(tag.start, "orthographic"))
        rewrite_projection(out, tag, *tag.start == 'o');
    else if (is_tag(tag.start, "/COLLADA") && out->file->binds_materials)
        replace_text(out, tag.start - 1, tag.start - 1, default_material);
    else if (is_tag(tag.start, "camera") && !attribute_value(tag, "name=").start)
        replace_text(out, tag.end, tag.end, " name=''"); // Assimp does not read a camera without one.
    else if (is_tag(tag.start, "geometry") || is_tag(tag.start, "/geometry"))
        *in_geometry = *tag.start != '/';
    else if (*in_geometry && is_tag(tag.start, "double_sided"))
        out->file->double_sided |= *content == '1' || *content == 't';
}

// 5.2 misreads numbers and names that have spaces before them.
static void trim_text(rewriter *out, const char *content)
{
    const char *start = content + strspn(content, XML_SPACES);
    if (start > content && *start != '<') replace_text(out, content, start, "");
}

void prepare_collada(source_file *file)
{
    rewriter out = {.file = file, .copied = file->bytes};
    bool in_geometry = false;
    file->first_texcoord_set = INFINITY;
    find_morph_controllers(file);
    for (const char *next = file->bytes, *tag; (tag = strchr(next, '<'));) {
        tag++;
        const char *closer = !strncmp(tag, "!--", 3) ? "-->" : !strncmp(tag, "![CDATA[", 8) ? "]]>" : ">";
        const char *end = strstr(tag, closer);
        if (!end) break;
        next = end + strlen(closer);
        rewrite_tag(&out, (span){tag, end}, &in_geometry);
        if (out.copied <= next) trim_text(&out, next);
        next = LR_MAX(next, out.copied);
    }
    finish_rewriting(&out);
}
