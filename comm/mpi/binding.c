//go:build mpi

#include "binding.h"

#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// MPI counts are ints, so longer messages travel in chunks.
#define CHUNK ((int64_t)1 << 30)

enum { EXCHANGE_TAG, PACKET_TAG };

// MPI_THREAD_SERIALIZED allows one call at a time in the whole process, whatever
// its communicator. No call that waits for another rank is made under this lock:
// that rank might be waiting for one of this process's other threads.
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static int end_turn(int result) {
	pthread_mutex_unlock(&turn);
	return result;
}

#define IN_TURN(call) (pthread_mutex_lock(&turn), end_turn(call))

// These two queries are safe on any thread (MPI 4.1, 11.4.1).
int dtio_state(void) {
	int started, finished;
	MPI_Initialized(&started);
	MPI_Finalized(&finished);
	return finished ? DTIO_FINISHED : started ? DTIO_RUNNING : DTIO_FRESH;
}

// Some MPIs install handlers that print a backtrace and abort. Go needs these
// signals back, to turn a fault in a mapped file into an error.
int dtio_init(void) {
	static const int signals[] = {SIGBUS, SIGSEGV, SIGFPE};
	struct sigaction saved[3];
	for (int i = 0; i < 3; i++) sigaction(signals[i], NULL, &saved[i]);
	int provided, code = IN_TURN(MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided));
	for (int i = 0; i < 3; i++) sigaction(signals[i], &saved[i], NULL);
	return code;
}

int dtio_finalize(void) { return IN_TURN(MPI_Finalize()); }

int dtio_world(void) { return IN_TURN(MPI_Comm_c2f(MPI_COMM_WORLD)); }

int dtio_is_null(int comm) { return comm == IN_TURN(MPI_Comm_c2f(MPI_COMM_NULL)); }

int dtio_any_thread_may_call(void) {
	int level;
	IN_TURN(MPI_Query_thread(&level));
	return level >= MPI_THREAD_SERIALIZED;
}

int dtio_may_call(void) {
	int on_main;
	IN_TURN(MPI_Is_thread_main(&on_main));
	return on_main || dtio_any_thread_may_call();
}

// MPI_Wait would keep the turn, and it spins, which starves the awaited rank if
// the two share a core.
static int await(MPI_Request *request) {
	for (;;) {
		int done, code = IN_TURN(MPI_Test(request, &done, MPI_STATUS_IGNORE));
		if (code != MPI_SUCCESS || done) return code;
		sched_yield();
	}
}

int dtio_dup(int comm, int *dup, int *rank, int *size) {
	MPI_Comm own;
	MPI_Request request;
	int inter, code = IN_TURN(MPI_Comm_test_inter(MPI_Comm_f2c(comm), &inter));
	if (code != MPI_SUCCESS) return code;
	if (inter) return MPI_ERR_COMM;
	code = IN_TURN(MPI_Comm_idup(MPI_Comm_f2c(comm), &own, &request));
	if (code == MPI_SUCCESS) code = await(&request);
	if (code != MPI_SUCCESS) return code;
	IN_TURN(MPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN));
	IN_TURN(MPI_Comm_rank(own, rank));
	IN_TURN(MPI_Comm_size(own, size));
	*dup = IN_TURN(MPI_Comm_c2f(own));
	return MPI_SUCCESS;
}

static int free_comm(int comm) {
	MPI_Comm own = MPI_Comm_f2c(comm);
	return MPI_Comm_free(&own);
}

int dtio_free(int comm) { return IN_TURN(free_comm(comm)); }

int dtio_lengths(int comm, int64_t *send, int64_t *recv) {
	MPI_Request request;
	int code = IN_TURN(MPI_Ialltoall(send, 1, MPI_INT64_T, recv, 1, MPI_INT64_T, MPI_Comm_f2c(comm), &request));
	return code != MPI_SUCCESS ? code : await(&request);
}

static int64_t chunks(int64_t n) { return (n + CHUNK - 1) / CHUNK; }

static int chunk_at(int64_t at, int64_t n) { return n - at < CHUNK ? n - at : CHUNK; }

// Chunks between two ranks keep their order (MPI 4.1, 3.5), so one tag is enough.
int dtio_messages(int comm, int size, void **send, int64_t *send_len, void **recv, int64_t *recv_len) {
	int64_t count = 1, started = 0;
	for (int i = 0; i < size; i++) count += chunks(send_len[i]) + chunks(recv_len[i]);
	MPI_Request *requests = malloc(count * sizeof *requests);
	int code = requests ? MPI_SUCCESS : MPI_ERR_NO_MEM;
	pthread_mutex_lock(&turn);
	MPI_Comm own = MPI_Comm_f2c(comm);
	for (int i = 0; i < size; i++)
		for (int64_t at = 0; at < recv_len[i] && code == MPI_SUCCESS; at += CHUNK)
			code = MPI_Irecv((char *)recv[i] + at, chunk_at(at, recv_len[i]), MPI_BYTE, i, EXCHANGE_TAG, own, &requests[started++]);
	for (int i = 0; i < size; i++)
		for (int64_t at = 0; at < send_len[i] && code == MPI_SUCCESS; at += CHUNK)
			code = MPI_Isend((char *)send[i] + at, chunk_at(at, send_len[i]), MPI_BYTE, i, EXCHANGE_TAG, own, &requests[started++]);
	pthread_mutex_unlock(&turn);
	for (int64_t i = 0; i < started && code == MPI_SUCCESS; i++) code = await(&requests[i]);
	free(requests);
	return code;
}

struct dtio_packet {
	MPI_Request request;
	char bytes[];
};

int dtio_post(int comm, int to, void *data, int length, char mark, dtio_packet **packet) {
	dtio_packet *p = malloc(sizeof *p + length + 1);
	if (!p) return MPI_ERR_NO_MEM;
	if (length > 0) memcpy(p->bytes, data, length);
	p->bytes[length] = mark;
	int code = IN_TURN(MPI_Isend(p->bytes, length + 1, MPI_BYTE, to, PACKET_TAG, MPI_Comm_f2c(comm), &p->request));
	if (code == MPI_SUCCESS) *packet = p;
	else free(p);
	return code;
}

int dtio_reap(dtio_packet *packet, int wait, int *done) {
	*done = wait;
	int code = wait ? await(&packet->request) : IN_TURN(MPI_Test(&packet->request, done, MPI_STATUS_IGNORE));
	if (code == MPI_SUCCESS && *done) free(packet);
	return code;
}

int dtio_probe(int comm, int from, int *length) {
	*length = -1;
	for (int tries = 0; tries < 16; tries++) {
		MPI_Status status;
		int found, code = IN_TURN(MPI_Iprobe(from, PACKET_TAG, MPI_Comm_f2c(comm), &found, &status));
		if (code != MPI_SUCCESS) return code;
		if (found) return IN_TURN(MPI_Get_count(&status, MPI_BYTE, length));
		sched_yield();
	}
	return MPI_SUCCESS;
}

int dtio_take(int comm, int from, void *data, int length) {
	MPI_Request request;
	int code = IN_TURN(MPI_Irecv(data, length, MPI_BYTE, from, PACKET_TAG, MPI_Comm_f2c(comm), &request));
	return code != MPI_SUCCESS ? code : await(&request);
}

void dtio_error_text(int code, char *text, int capacity) {
	char whole[MPI_MAX_ERROR_STRING] = "";
	int length;
	IN_TURN(MPI_Error_string(code, whole, &length));
	snprintf(text, capacity, "%s", whole);
}

void dtio_abort(int comm) { IN_TURN(MPI_Abort(MPI_Comm_f2c(comm), 1)); }
