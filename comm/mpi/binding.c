//go:build mpi

#include "binding.h"

#include <mpi.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

// MPI counts are ints, so longer messages travel in chunks.
#define CHUNK ((int64_t)1 << 30)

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
	int provided, code = MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
	for (int i = 0; i < 3; i++) sigaction(signals[i], &saved[i], NULL);
	return code;
}

int dtio_finalize(void) { return MPI_Finalize(); }

int dtio_world(void) { return MPI_Comm_c2f(MPI_COMM_WORLD); }

int dtio_is_null(int comm) { return comm == MPI_Comm_c2f(MPI_COMM_NULL); }

int dtio_may_call(void) {
	int level, on_main;
	MPI_Query_thread(&level);
	MPI_Is_thread_main(&on_main);
	return level >= MPI_THREAD_SERIALIZED || on_main;
}

int dtio_dup(int comm, int *dup, int *rank, int *size) {
	MPI_Comm own;
	int inter, code = MPI_Comm_test_inter(MPI_Comm_f2c(comm), &inter);
	if (code != MPI_SUCCESS) return code;
	if (inter) return MPI_ERR_COMM;
	if ((code = MPI_Comm_dup(MPI_Comm_f2c(comm), &own)) != MPI_SUCCESS) return code;
	MPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN);
	MPI_Comm_rank(own, rank);
	MPI_Comm_size(own, size);
	*dup = MPI_Comm_c2f(own);
	return MPI_SUCCESS;
}

int dtio_free(int comm) {
	MPI_Comm own = MPI_Comm_f2c(comm);
	return MPI_Comm_free(&own);
}

// MPI_Wait spins, which starves the awaited rank if the two share a core.
static int await(MPI_Request *request) {
	for (;;) {
		int done, code = MPI_Test(request, &done, MPI_STATUS_IGNORE);
		if (code != MPI_SUCCESS || done) return code;
		sched_yield();
	}
}

int dtio_lengths(int comm, int64_t *send, int64_t *recv) {
	MPI_Request request;
	int code = MPI_Ialltoall(send, 1, MPI_INT64_T, recv, 1, MPI_INT64_T, MPI_Comm_f2c(comm), &request);
	return code != MPI_SUCCESS ? code : await(&request);
}

static int64_t chunks(int64_t n) { return (n + CHUNK - 1) / CHUNK; }

static int chunk_at(int64_t at, int64_t n) { return n - at < CHUNK ? n - at : CHUNK; }

// Chunks between two ranks keep their order (MPI 4.1, 3.5), so one tag is enough.
int dtio_messages(int comm, int size, void **send, int64_t *send_len, void **recv, int64_t *recv_len) {
	MPI_Comm own = MPI_Comm_f2c(comm);
	int64_t count = 1, started = 0;
	for (int i = 0; i < size; i++) count += chunks(send_len[i]) + chunks(recv_len[i]);
	MPI_Request *requests = malloc(count * sizeof *requests);
	int code = requests ? MPI_SUCCESS : MPI_ERR_NO_MEM;
	for (int i = 0; i < size; i++)
		for (int64_t at = 0; at < recv_len[i] && code == MPI_SUCCESS; at += CHUNK)
			code = MPI_Irecv((char *)recv[i] + at, chunk_at(at, recv_len[i]), MPI_BYTE, i, 0, own, &requests[started++]);
	for (int i = 0; i < size; i++)
		for (int64_t at = 0; at < send_len[i] && code == MPI_SUCCESS; at += CHUNK)
			code = MPI_Isend((char *)send[i] + at, chunk_at(at, send_len[i]), MPI_BYTE, i, 0, own, &requests[started++]);
	for (int64_t i = 0; i < started && code == MPI_SUCCESS; i++) code = await(&requests[i]);
	free(requests);
	return code;
}

void dtio_error_text(int code, char *text, int capacity) {
	char whole[MPI_MAX_ERROR_STRING] = "";
	int length;
	MPI_Error_string(code, whole, &length);
	snprintf(text, capacity, "%s", whole);
}

void dtio_abort(int comm) { MPI_Abort(MPI_Comm_f2c(comm), 1); }
