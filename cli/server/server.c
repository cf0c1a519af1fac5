// The server, on libmicrohttpd. That is opened only now, since its TLS libraries would slow every other command's
// start.
#include "../report.h"
#include "../system/system.h"
#include "requests.h"

#include <microhttpd.h>
#include <string.h>

enum { USUAL_PORT = 8000, DEFAULT_THREADS = 4, IDLE_SECONDS = 60, BLOCK_SIZE = 256 << 10 };

#define FUNCTIONS(X)               \
    X(start_daemon)                \
    X(lookup_connection_value)     \
    X(create_response_from_buffer) \
    X(create_response_from_callback) X(add_response_header) X(queue_response) X(destroy_response)

#define DECLARE(name) __typeof__(MHD_##name) *name; // NOLINT(bugprone-macro-parentheses)
static struct {
    FUNCTIONS(DECLARE)
} http;

static bool load_functions(const char **cause)
{
    void *library = lr_load_shared_library("microhttpd", 12, cause);
#define FIND(name) &&lr_find_function(library, "MHD_" #name, (void *)&http.name)
    return library FUNCTIONS(FIND);
}

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *media_type,
                               struct MHD_Response *response)
{
    if (!response) return MHD_NO;
    http.add_response_header(response, "Content-Type", media_type);
    http.add_response_header(response, "X-Content-Type-Options", "nosniff");
    http.add_response_header(response, "Cache-Control", "no-cache"); // A conversion may replace the tileset.
    if (status == MHD_HTTP_METHOD_NOT_ALLOWED) http.add_response_header(response, "Allow", "GET, HEAD");
    enum MHD_Result result = http.queue_response(connection, status, response);
    http.destroy_response(response);
    return result;
}

static enum MHD_Result send_text(struct MHD_Connection *connection, unsigned status, const char *text)
{
    return respond(connection, status, status == MHD_HTTP_OK ? "text/html" : "text/plain",
                   http.create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_PERSISTENT));
}

// A response is sent once, from its start to its end.
static ssize_t read_block(void *stream, uint64_t offset, char *bytes, size_t most)
{
    (void)offset;
    size_t count = fread(bytes, 1, most, stream);
    return count ? (ssize_t)count : MHD_CONTENT_READER_END_WITH_ERROR;
}

static void close_stream(void *stream) { fclose(stream); }

static enum MHD_Result send_file(struct MHD_Connection *connection, const served_file *file)
{
    struct MHD_Response *response =
        http.create_response_from_callback(file->size, BLOCK_SIZE, read_block, file->stream, close_stream);
    if (!response) return fclose(file->stream), MHD_NO;
    const char *known = http.lookup_connection_value(connection, MHD_HEADER_KIND, "If-None-Match");
    http.add_response_header(response, "ETag", file->version);
    if (file->is_gzip) http.add_response_header(response, "Content-Encoding", "gzip");
    return respond(connection, known && strstr(known, file->version) ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK,
                   file->media_type, response);
}

static enum MHD_Result answer(void *user, struct MHD_Connection *connection, const char *path, const char *method,
                              const char *version, const char *body, size_t *body_size, void **progress)
{
    (void)version, (void)body;
    const web_site *site = user;
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        return send_text(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "Only GET and HEAD are answered.\n");
    if (!*progress || *body_size) { // Answering before the request's end would close the connection.
        *progress = user;
        *body_size = 0;
        return MHD_YES;
    }
    if (!is_expected_host(site, http.lookup_connection_value(connection, MHD_HEADER_KIND, "Host")))
        return send_text(connection, MHD_HTTP_FORBIDDEN,
                         "Without --host, this server answers only as localhost or 127.0.0.1.\n");
    if (strcmp(path, "/") == 0) return send_text(connection, MHD_HTTP_OK, site->page);
    served_file file;
    return open_served_file(site, path, &file) ? send_file(connection, &file)
                                               : send_text(connection, MHD_HTTP_NOT_FOUND, "Not found.\n");
}

int run_server(const web_site *site)
{
    const char *host = site->host ? site->host : "127.0.0.1", *cause = "it lacks a function";
    if (!load_functions(&cause)) return file_failure(site->folder, "cannot load a library: %s", cause);
    cli_listener listener;
    cause = start_listening(&listener, host, site->port < 0 ? USUAL_PORT : site->port);
    if (cause && site->port < 0) cause = start_listening(&listener, host, 0);
    if (cause) return file_failure(host, "cannot listen there: %s", cause);
    if (!http.start_daemon(MHD_USE_AUTO_INTERNAL_THREAD, 0, NULL, NULL, answer, (void *)site, MHD_OPTION_LISTEN_SOCKET,
                           (MHD_socket)listener.socket, MHD_OPTION_THREAD_POOL_SIZE,
                           (unsigned)(site->threads ? site->threads : DEFAULT_THREADS), MHD_OPTION_CONNECTION_TIMEOUT,
                           (unsigned)IDLE_SECONDS, MHD_OPTION_END))
        return file_failure(host, "cannot start a server there");
    printf(strchr(listener.host, ':') ? "http://[%s]:%s/\n" : "http://%s:%s/\n", listener.host, listener.port);
    fflush(stdout);
    note("open that address in a browser; Ctrl-C stops the server");
    wait_for_ever();
}
