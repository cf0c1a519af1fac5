// Videos and animated pictures, read back by ffmpeg and held against numbered pictures.
#include "command.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *probe(const char *file, const char *entries)
{
    return expect_success(run_program(WORDS("ffprobe", "-v", "error", "-count_frames", "-show_entries", entries, "-of",
                                            "csv=p=0", formatted("file:%s", file))));
}

static lr_image *frame_of(lr_context *context, const char *file, int number)
{
    expect_success(run_program(WORDS("ffmpeg", "-v", "error", "-y", "-i", formatted("file:%s", file), "-vf",
                                     formatted("select=eq(n\\,%d)", number), "-frames:v", "1", "frame.png")));
    return picture_named(context, "frame.png");
}

static bool has_part_files(void) { return *run_program(WORDS("find", ".", "-name", "*.part")).out; }

static void each_format_holds_the_frames(void **state)
{
#define FRAMES "render", "cards.osgt", "--turntable", "--frames", "12", "--fps", "10", "--size", "160x120", "-o"
    succeeds(FRAMES, "frame-%d.png");
    lr_image *expected = picture_named(*state, "frame-1.png");
    assert_true(share_differing(expected, picture_named(*state, "frame-0.png"), 12) > 0.03);
    const char *const names[] = {"new/a.mp4", "a.MOV", "a.mkv", "a.webm", "pipe:%d 'a'.gif", "a.apng"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        succeeds(FRAMES, names[i]);
        assert_contains(probe(names[i], "stream=width,height,r_frame_rate,nb_read_frames"), "160,120,10/1,12");
        assert_near(share_differing(lr_image_convert(frame_of(*state, names[i], 1), LR_PIXELS_RGB), expected, 12), 0,
                    i < 4 ? 0.025 : 0);
    }
    // ffmpeg cannot read these.
    succeeds(FRAMES, "a.webp");
    assert_memory_equal(contents_of("a.webp") + 30, "ANIM", 4);
}

static void sizes_become_even_and_backgrounds_clear(void **state)
{
    succeeds("render", "cards.osgt", "--turntable", "--fps", "2", "--size", "33x21", "-o", "odd.mp4");
    assert_contains(probe("odd.mp4", "stream=width,height,nb_read_frames"), "34,22,12");
    succeeds("render", "cards.osgt", "--frames", "2", "--size", "33x21", "--transparent", "-o", "clear.gif", "--depth",
             "depth.pfm");
    lr_image *frame = frame_of(*state, "clear.gif", 0);
    assert_true(lr_image_color_at(frame, 0, 0).a == 0 && lr_image_color_at(frame, 16, 10).a == 1);
    assert_true(exists("depth-0001.pfm"));
}

static void a_private_video_stays_private(void **state)
{
    (void)state;
    const char *path = write_temporary_text("private.mp4", "old");
    assert_int_equal(chmod(path, 0600), 0);
    succeeds("render", "cards.osgt", "--frames", "1", "--size", "32x32", "-o", "private.mp4");
    struct stat status;
    assert_true(stat(path, &status) == 0 && status.st_size > 100 && (status.st_mode & 0777) == 0600);
}

static void a_clip_makes_one_loop(void **state)
{
    lr_node *card = lr_place(create_cards(*state), lr_mat4_identity());
    const float times[] = {0, 1.5f}, places[] = {0, 0, 0, 1, 0, 0};
    lr_channel channel = {card, LR_ANIMATE_POSITION, .times = times, .values = places, .key_count = 2};
    assert_true(lr_animation_add_channel(lr_add_animation(card, "slide"), &channel));
    assert_true(lr_save(card, temporary_path("sliding.glb"), NULL, NULL));
    succeeds("render", "sliding.glb", "--animation", "slide", "--fps", "4", "--size", "32x32", "-o", "slide.mkv");
    assert_string_equal(probe("slide.mkv", "stream=nb_read_frames"), "6\n");
}

static void wrong_calls_are_refused(void **state)
{
    (void)state;
    assert_contains(fails(2, "render", "cards.osgt", "-o", "a.mp4"), "--turntable");
    assert_contains(fails(2, "render", "cards.osgt", "--turntable", "--transparent", "-o", "a.mp4"), ".webm");
    assert_contains(fails(2, "render", "cards.osgt", "--turntable", "--fps", "60", "-o", "a.gif"), "--fps 50");
    assert_contains(fails(2, "render", "cards.osgt", "--ortho", "-o", "a.mp4"), "map");
    assert_contains(fails(2, "render", "cards.osgt", "--turntable", "-o", "a.avi"), ".mp4");
}

static void a_failure_leaves_the_old_file(void **state)
{
    (void)state;
    write_temporary_text("old.mp4", "mine");
    const char *const *words =
        WORDS("env", "PATH=tools", build_path("larch"), "render", "cards.osgt", "--turntable", "-o", "old.mp4");
    assert_contains(expect_failure(1, run_program(words)), "apt install ffmpeg");
    assert_int_equal(chmod(write_temporary_text("tools/ffmpeg", "#!/bin/sh\nexit 1\n"), 0700), 0);
    assert_contains(expect_failure(1, run_program(words)), "old.mp4: ffmpeg could not write it");

    program running =
        start_program(WORDS(build_path("larch"), "render", "cards.osgt", "--frames", "1000000", "-o", "old.mp4"));
    for (int i = 0; i < 3000 && !has_part_files(); i++) usleep(10000);
    kill(running.process, SIGTERM);
    assert_int_equal(finish_program(running).status, 128 + SIGTERM);
    assert_string_equal(contents_of("old.mp4"), "mine");
    assert_false(has_part_files());
}

static void the_next_video_removes_only_what_a_killed_one_left(void **state)
{
    (void)state;
    program writers[2];
    for (int i = 0; i < 2; i++) {
        writers[i] = start_program(WORDS(build_path("larch"), "render", "cards.osgt", "--frames", "1000000", "--size",
                                         "32x32", "-o", "films/long.mkv"));
        for (int k = 0; k < 3000 && !exists(formatted("films/.larch-video-%d.part/video", i)); k++) usleep(10000);
    }
    for (int i = 0; i < 2; i++) {
        kill(writers[i].process, SIGKILL);
        finish_program(writers[i]);
        assert_true(exists(formatted("films/.larch-video-%d.part/video", i)));
        succeeds("render", "cards.osgt", "--frames", "1", "--size", "32x32", "-o", "films/short.mkv");
        assert_true(has_part_files() == (i == 0));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_holds_the_frames),
        cmocka_unit_test(sizes_become_even_and_backgrounds_clear),
        cmocka_unit_test(a_clip_makes_one_loop),
        cmocka_unit_test(a_private_video_stays_private),
        cmocka_unit_test(wrong_calls_are_refused),
        cmocka_unit_test(a_failure_leaves_the_old_file),
        cmocka_unit_test(the_next_video_removes_only_what_a_killed_one_left),
    };
    return cmocka_run_group_tests(tests, write_scenes, destroy_context);
}
