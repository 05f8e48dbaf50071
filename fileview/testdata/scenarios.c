// The scenarios of the folder "scenarios", in C and MPI-IO, for three ranks. Each
// leaves a file in the working directory. What a rank reads or is told goes into the
// file "notes".
#include <mpi.h>
#include <stdint.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, ranks, noted;
static int64_t notes[1000];

static void note(int64_t n) { notes[noted++] = n; }

static void note_all(int *values, int n) {
	for (int i = 0; i < n; i++) note(values[i]);
}

// ramp returns numbers that tell the ranks apart, until its next call.
static int *ramp(int first, int n) {
	static int values[30000];
	for (int i = 0; i < n; i++) values[i] = 1000000 * (rank + 1) + first + i;
	return values;
}

static MPI_File open_file(char *name, int mode) {
	MPI_File f;
	MPI_File_open(WORLD, name, mode, MPI_INFO_NULL, &f);
	return f;
}

static MPI_File create(char *name, MPI_Offset disp, MPI_Datatype filetype, char *rep) {
	MPI_File f = open_file(name, MPI_MODE_CREATE | MPI_MODE_RDWR);
	MPI_Type_commit(&filetype);
	MPI_File_set_view(f, disp, MPI_INT, filetype, rep, MPI_INFO_NULL);
	return f;
}

// comb is this rank's turn of n ints, when all take turns.
static MPI_Datatype comb(int n) {
	int size = n * ranks, start = n * rank;
	MPI_Datatype t;
	MPI_Type_create_subarray(1, &size, &n, &start, MPI_ORDER_C, MPI_INT, &t);
	return t;
}

static void publish(MPI_File f) {
	MPI_File_sync(f);
	MPI_Barrier(WORLD);
	MPI_File_sync(f);
}

static void note_shared(MPI_File f) {
	MPI_Offset at;
	MPI_File_get_position_shared(f, &at);
	note(at);
	MPI_Barrier(WORLD);
}

static void note_size(MPI_File f) {
	MPI_Offset size;
	MPI_File_get_size(f, &size);
	note(size);
	MPI_Barrier(WORLD);
}

static void collective(void) {
	int got[7];
	MPI_Offset at;
	MPI_File f = create("collective", 12, comb(5), "external32");
	MPI_File_set_size(f, 200);
	MPI_File_write_at_all(f, 3, ramp(0, 20000), 20000, MPI_INT, IGNORE);
	publish(f);
	MPI_File_read_at_all(f, 11, got, 7, MPI_INT, IGNORE);
	note_all(got, 7);
	MPI_File_get_byte_offset(f, 11, &at);
	note(at);
	MPI_File_close(&f);
}

static void cursor(void) {
	int got[6];
	MPI_Offset at;
	MPI_File f = create("cursor", 0, comb(2), "native");
	MPI_File_set_size(f, 200); // or ROMIO leaves the holes past the old end undefined
	MPI_File_write_all(f, ramp(0, 5), 5, MPI_INT, IGNORE);
	MPI_File_write_all(f, ramp(100, 3 + rank), 3 + rank, MPI_INT, IGNORE);
	MPI_File_write(f, ramp(200, 3), 3, MPI_INT, IGNORE);
	publish(f);
	MPI_File_seek(f, -8, MPI_SEEK_CUR);
	MPI_File_read_all(f, got, 6, MPI_INT, IGNORE);
	note_all(got, 6);
	MPI_File_get_position(f, &at);
	note(at);
	MPI_File_close(&f);
}

static void ordered(void) {
	int got[3];
	MPI_File f = create("ordered", 8, MPI_INT, "native");
	for (int round = 0; round < 4; round++) {
		int n = (round + 2 * rank) % 5;
		MPI_File_write_ordered(f, ramp(100 * round, n), n, MPI_INT, IGNORE);
	}
	publish(f);
	note_shared(f);
	MPI_File_seek_shared(f, -9, MPI_SEEK_END);
	MPI_File_read_ordered(f, got, rank + 1, MPI_INT, IGNORE);
	note_all(got, rank + 1);
	MPI_Barrier(WORLD);
	note_shared(f);
	MPI_File_close(&f);
}

static void shared(void) {
	int same[] = {7, 8, 9}, got[2];
	MPI_File f = create("shared", 0, MPI_INT, "native");
	for (int turn = ranks - 1; turn >= 0; turn--) {
		if (turn == rank) MPI_File_write_shared(f, ramp(0, rank + 1), rank + 1, MPI_INT, IGNORE);
		MPI_Barrier(WORLD);
	}
	for (int i = 0; i < 50; i++) MPI_File_write_shared(f, same, 3, MPI_INT, IGNORE);
	MPI_Barrier(WORLD);
	MPI_File_write_ordered(f, ramp(500, 2), 2, MPI_INT, IGNORE);
	publish(f);
	note_shared(f);
	MPI_File_seek_shared(f, 1, MPI_SEEK_SET);
	for (int turn = 0; turn < ranks; turn++) {
		if (turn == rank) MPI_File_read_shared(f, got, 2, MPI_INT, IGNORE);
		MPI_Barrier(WORLD);
	}
	note_all(got, 2);
	MPI_File_close(&f);
}

static void append(void) {
	MPI_Offset at;
	MPI_File f = open_file("ordered", MPI_MODE_WRONLY | MPI_MODE_APPEND);
	MPI_File_get_position(f, &at);
	note(at);
	note_shared(f);
	MPI_File_write_ordered(f, "abc", rank + 1, MPI_BYTE, IGNORE);
	MPI_File_close(&f);
}

static void sizes(void) {
	MPI_File f = create("sizes", 0, comb(1), "native");
	MPI_File_write_at_all(f, 0, ramp(0, 10), 10, MPI_INT, IGNORE);
	publish(f);
	MPI_File_set_size(f, 50);
	publish(f);
	note_size(f);
	MPI_File_set_view(f, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
	MPI_File_preallocate(f, 20);
	note_size(f);
	MPI_File_preallocate(f, 5000);
	publish(f);
	note_size(f);
	MPI_File_close(&f);
}

static void nonblocking(void) {
	int sum = rank + 1, got[4];
	MPI_Request request;
	MPI_File f = create("nonblocking", 0, comb(3), "native");
	MPI_File_iwrite_at_all(f, 0, ramp(0, 30000), 30000, MPI_INT, &request);
	for (int i = 0; i < 10; i++) MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, WORLD);
	MPI_Wait(&request, IGNORE);
	note(sum);
	publish(f);
	MPI_File_iread_at_all(f, 29990, got, 4, MPI_INT, &request);
	MPI_Wait(&request, IGNORE);
	note_all(got, 4);
	MPI_File_close(&f);
}

// All ranks write the same cells at once, and must never see a mixture.
static void atomic(void) {
	enum { CELLS = 2000 };
	int got[CELLS], on, mixed = 0;
	MPI_Datatype every_other;
	MPI_Type_vector(CELLS, 1, 2, MPI_INT, &every_other);
	MPI_File f = create("atomic", 0, every_other, "native");
	MPI_File_set_size(f, 8 * CELLS);
	MPI_File_set_atomicity(f, 1);
	MPI_File_get_atomicity(f, &on);
	note(on);
	for (int round = 0; round < 30; round++) {
		MPI_File_write_at(f, 0, ramp(0, CELLS), CELLS, MPI_INT, IGNORE);
		MPI_File_read_at(f, 0, got, CELLS, MPI_INT, IGNORE);
		for (int i = 0; i < CELLS; i++) mixed += got[i] != got[0] + i;
	}
	note(mixed);
	MPI_Barrier(WORLD);
	if (rank == 1) MPI_File_write_at(f, 0, ramp(0, CELLS), CELLS, MPI_INT, IGNORE);
	MPI_File_close(&f);
}

static void modes(void) {
	int mode = MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_WRONLY;
	MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
	MPI_File f = open_file("exclusive", mode);
	MPI_File_close(&f);
	note(MPI_File_open(WORLD, "exclusive", mode, MPI_INFO_NULL, &f) != MPI_SUCCESS);
	MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
	f = open_file("deleted", mode | MPI_MODE_DELETE_ON_CLOSE);
	MPI_File_write_ordered(f, "abc", 3, MPI_BYTE, IGNORE);
	MPI_File_close(&f);
}

int main(void) {
	MPI_Init(0, 0);
	MPI_Comm_rank(WORLD, &rank);
	MPI_Comm_size(WORLD, &ranks);
	MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
	collective();
	cursor();
	ordered();
	shared();
	append();
	sizes();
	nonblocking();
	atomic();
	modes();
	MPI_File f = open_file("notes", MPI_MODE_CREATE | MPI_MODE_WRONLY);
	MPI_File_write_ordered(f, notes, noted, MPI_INT64_T, IGNORE);
	MPI_File_close(&f);
	return MPI_Finalize();
}
