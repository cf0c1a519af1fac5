// A socket that listens. Winsock is Berkeley's interface but for the few calls at the top.
#include "system.h"

#include <errno.h>
#include <string.h>

#ifdef _WIN32
#include <ws2tcpip.h>

static void start_sockets(void) { WSAStartup(MAKEWORD(2, 2), &(WSADATA){0}); }
static void close_socket(intptr_t socket) { closesocket(socket); }
static const char *last_cause(void) { return gai_strerrorA(WSAGetLastError()); }

// Windows's SO_REUSEADDR would let another program take the port over.
static bool prepare(intptr_t socket)
{
    return !setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, (const char *)&(int){1}, sizeof(int)) &&
           !ioctlsocket(socket, FIONBIO, &(u_long){1});
}
#else
#include <fcntl.h>
#include <netdb.h>
#include <signal.h>
#include <unistd.h>

static void start_sockets(void) { (void)signal(SIGPIPE, SIG_IGN); }
static void close_socket(intptr_t socket) { close((int)socket); }
static const char *last_cause(void) { return strerror(errno); }

static bool prepare(intptr_t socket)
{
    return !setsockopt((int)socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) &&
           !fcntl((int)socket, F_SETFL, O_NONBLOCK);
}
#endif

static bool learn_address(cli_listener *listener)
{
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    return !getsockname((int)listener->socket, (struct sockaddr *)&address, &size) &&
           !getnameinfo((struct sockaddr *)&address, size, listener->host, sizeof listener->host, listener->port,
                        sizeof listener->port, NI_NUMERICHOST | NI_NUMERICSERV);
}

const char *start_listening(cli_listener *listener, const char *host, int port)
{
    start_sockets();
    char service[16];
    (void)snprintf(service, sizeof service, "%d", port);
    struct addrinfo *address;
    int problem = getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &address);
    if (problem) return gai_strerror(problem);
    int own = (int)socket(address->ai_family, SOCK_STREAM, 0);
    listener->socket = own;
    bool listens = own >= 0 && prepare(own) && !bind(own, address->ai_addr, (socklen_t)address->ai_addrlen) &&
                   !listen(own, SOMAXCONN) && learn_address(listener);
    const char *cause = listens ? NULL : last_cause();
    if (own >= 0 && !listens) close_socket(own);
    freeaddrinfo(address);
    return cause;
}
