// Reads the file of the grid example with MPI_File_read_all, in slabs along its
// middle axis, and checks every value.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { NZ = 37, NY = 46, NX = 58 };

int main(int argc, char **argv) {
	MPI_Init(&argc, &argv);
	int rank, size;
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	int y0 = NY * rank / size, ny = NY * (rank + 1) / size - y0, count = NZ * ny * NX;

	MPI_Datatype slab;
	MPI_Type_create_subarray(3, (int[]){NZ, NY, NX}, (int[]){NZ, ny, NX}, (int[]){0, y0, 0}, MPI_ORDER_C, MPI_DOUBLE, &slab);
	MPI_Type_commit(&slab);

	double *values = calloc(count, sizeof *values);
	MPI_File file;
	MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
	MPI_File_open(MPI_COMM_WORLD, argv[1], MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
	MPI_File_set_view(file, 0, MPI_DOUBLE, slab, "external32", MPI_INFO_NULL);
	MPI_File_read_all(file, values, count, MPI_DOUBLE, MPI_STATUS_IGNORE);
	MPI_File_close(&file);

	int right = 0, total;
	for (int i = 0; i < count; i++)
		right += values[i] == i / NX / ny * 10000 + (y0 + i / NX % ny) * 100 + i % NX + 0.5;
	MPI_Reduce(&right, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
	if (rank == 0) printf("%d of %d values are right\n", total, NZ * NY * NX);

	free(values);
	MPI_Type_free(&slab);
	MPI_Finalize();
	return 0;
}
