#include <stdint.h>

// Communicators cross into Go as Fortran handles, which are integers in every
// MPI. Each function that returns int returns an MPI error code.

enum { DTIO_FRESH, DTIO_RUNNING, DTIO_FINISHED };

int dtio_state(void);
int dtio_init(void);
int dtio_finalize(void);
int dtio_world(void);
int dtio_is_null(int comm);
int dtio_may_call(void);
int dtio_dup(int comm, int *dup, int *rank, int *size);
int dtio_free(int comm);
int dtio_lengths(int comm, int64_t *send, int64_t *recv);
int dtio_messages(int comm, int size, void **send, int64_t *send_len, void **recv, int64_t *recv_len);
void dtio_error_text(int code, char *text, int capacity);
void dtio_abort(int comm);
