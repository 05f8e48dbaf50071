#include <stdint.h>

// Communicators cross into Go as Fortran handles, which are integers in every
// MPI. Each function that returns int returns an MPI error code, unless its name
// asks a question. Any thread may call them at any time.

enum { DTIO_FRESH, DTIO_RUNNING, DTIO_FINISHED };

int dtio_state(void);
int dtio_init(void);
int dtio_finalize(void);
int dtio_world(void);
int dtio_is_null(int comm);
int dtio_may_call(void);
int dtio_any_thread_may_call(void);
int dtio_dup(int comm, int *dup, int *rank, int *size);
int dtio_free(int comm);
void dtio_error_text(int code, char *text, int capacity);
void dtio_abort(int comm);

// An exchange.
int dtio_lengths(int comm, int64_t *send, int64_t *recv);
int dtio_messages(int comm, int size, void **send, int64_t *send_len, void **recv, int64_t *recv_len);

// A packet is a copy of some bytes and a mark, on its way from one rank to another.
typedef struct dtio_packet dtio_packet;

int dtio_post(int comm, int to, void *data, int length, char mark, dtio_packet **packet);
// dtio_reap frees the packet if it has left, or with wait once it has.
int dtio_reap(dtio_packet *packet, int wait, int *done);
// dtio_probe looks for a while, and sets length to -1 if no packet has come.
int dtio_probe(int comm, int from, int *length);
int dtio_take(int comm, int from, void *data, int length);
