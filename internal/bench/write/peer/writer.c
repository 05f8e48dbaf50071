// The twin of writer.go, on MPI-IO with its default hints. Setting the view is
// left out of the time, and a slow write is not repeated.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
	MPI_Init(&argc, &argv);
	int rank, size, block = atoi(argv[2]), collective = strcmp(argv[3], "collective") == 0;
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);

	int shape[] = {128, 256, 256}, total = 128 * 256 * 256, grid[] = {1, 1, size};
	int distribs[] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC};
	int dargs[] = {MPI_DISTRIBUTE_DFLT_DARG, MPI_DISTRIBUTE_DFLT_DARG, block};
	if (block == 0) {
		grid[2] = 1, distribs[2] = MPI_DISTRIBUTE_BLOCK, dargs[2] = MPI_DISTRIBUTE_DFLT_DARG;
		for (int n = size, axis = 2; n > 1; n /= 2, axis = (axis + 2) % 3) grid[axis] *= 2;
	}
	MPI_Datatype filetype;
	MPI_Type_create_darray(size, rank, 3, shape, distribs, dargs, grid, MPI_ORDER_C, MPI_DOUBLE, &filetype);
	MPI_Type_commit(&filetype);

	int bytes, packed = 0;
	MPI_Type_size(filetype, &bytes);
	double *whole = malloc(total * sizeof *whole), *values = malloc(bytes);
	for (int i = 0; i < total; i++) whole[i] = i;
	MPI_Pack(whole, 1, filetype, values, bytes, &packed, MPI_COMM_WORLD);
	free(whole);

	MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
	for (double spent = 0, i = 0; i < 5 && spent < 2; i++) {
		if (rank == 0) unlink(argv[1]);
		MPI_Barrier(MPI_COMM_WORLD);
		MPI_File file;
		MPI_File_open(MPI_COMM_WORLD, argv[1], MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
		MPI_File_set_view(file, 0, MPI_DOUBLE, filetype, "native", MPI_INFO_NULL);
		MPI_Barrier(MPI_COMM_WORLD);
		double began = MPI_Wtime();
		(collective ? MPI_File_write_at_all : MPI_File_write_at)(file, 0, values, bytes / 8, MPI_DOUBLE, MPI_STATUS_IGNORE);
		MPI_Barrier(MPI_COMM_WORLD);
		double took = MPI_Wtime() - began;
		MPI_Bcast(&took, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
		spent += took;
		MPI_File_close(&file);
		if (rank == 0) printf("%.0f\n", took * 1e9), fflush(stdout);
	}
	MPI_Type_free(&filetype);
	MPI_Finalize();
	return 0;
}
