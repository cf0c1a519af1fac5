// Camera paths, and other rows of numbers.
#include "loading.h"

static void assert_is_the_flight(const lr_path *path)
{
    size_t count = 0;
    assert_non_null(path);
    const lr_path_key *keys = lr_path_keys(path, &count);
    assert_int_equal(count, 2);
    assert_true(keys[1].time == 2.5 && keys[1].pose.position.y == -10 && keys[0].pose.rotation.z == 0.5 &&
                keys[0].pose.scale.x == 1);
}

static void untidy_paths_give_the_same_keys(void **state)
{
    const char *texts[] = {
        "\357\273\2770 0 -10 2 .5 .5 .5 .5\r\n\r\n\t2.5\t4 -1e1 2 0 0 0 1",
        "0 0 -10 2 0,5 0,5 0,5 0,5\r2,5 4 -10 2 0 0 0 1 # The end\r",
        "#TIME,X,Y,Z\n#####\n0,0,-10,2,.5,.5,.5,.5 #OK\n#1,0,0,0,0,0,0,1\n#TODO\n#-- 2, 3\n2.5 4 -10 2 0 0 0 1",
        "My flight\ntime,x1,y1,z1,qx,qy,qz,qw\n0,0,-10,2,0.5,0.5,0.5,0.5\n2.5, 4, -10, 2, 0, 0, 0, 1\n,,,\n",
        "\"0\";0;-10;2;0,5;0,5;0,5;0,5\n2,5;4;-10;2;0;0;0;1\n\x1A",
    };
    assert_is_the_flight(lr_load_path(*state, data_path("dotosg/flight.path"), NULL));
    for (size_t i = 0; i < LR_COUNT_OF(texts); i++)
        assert_is_the_flight(lr_load_path(*state, write_temporary_text("flight.path", texts[i]), NULL));
}

static void bad_rows_are_placed_and_named(void **state)
{
    const char *cases[][3] = {
        {"0 0 0 0 0 0 0 1\r\n1 0 0 0 0", "line 2", "has 5 numbers, and needs 8"},
        {"\n\n0 0 0 0 0 0 O 1", "line 3", "is not a row of numbers"},
        {"0 0 0 0 0 0 0 1\nthe end", "line 2", "'the end'"},
        {"0 nan 0 0 0 0 0 1", "line 1", "is not a row of numbers"},
        {"t,x,y,z,a,b,c,d\n0,0,0,0,0,0,0,1\n#N/A,0,0,0,0,0,0,1", "line 3", "'#N/A,0,"},
        {"#DIV/0! 0 0 0 0 0 0 1\n1 0 0 0 0 0 0 1", "line 1", "is not a row of numbers"},
        {"0;0;0;0;0;0;0;1\n\"#WERT!\";0,5;#NV;####;;;;", "line 2", "is not a row of numbers"},
        {"0,0,0,#REF!,0,0,0,1", "line 1", "#REF!"},
        {"NaN,NaN,NaN,NaN,NaN,NaN,NaN,NaN\n0,0,0,0,0,0,0,1", "line 1", "is not a row of numbers"},
        {"# Nothing\n", "", "no row"},
    };
    lr_error error;
    for (size_t i = 0; i < LR_COUNT_OF(cases); i++) {
        assert_null(lr_load_path(*state, write_temporary_text("bad.path", cases[i][0]), &error));
        assert_contains(error.file, "bad.path");
        assert_string_equal(error.place, cases[i][1]);
        assert_contains(error.message, cases[i][2]);
    }
    assert_false(lr_load_rows(*state, "any", 17, NULL, NULL, &error));
    assert_int_equal(error.code, LR_ERROR_ARGUMENT);
}

static bool load_flight(lr_context *context, void *path)
{
    lr_error error;
    if (lr_load_path(context, path, &error)) return true;
    assert_int_equal(error.code, LR_ERROR_MEMORY);
    return false;
}

static void every_allocation_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(load_flight, (void *)data_path("dotosg/flight.path"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(untidy_paths_give_the_same_keys),
        CONTEXT_TEST(bad_rows_are_placed_and_named),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
