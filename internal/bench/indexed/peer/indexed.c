// The MPI side of the benchmark in the folder above: the same blocks, the same report.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

static long peak_kib(void) {
	struct rusage usage;
	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_maxrss;
}

int main(int argc, char **argv) {
	MPI_Init(&argc, &argv);
	int n = atoi(argv[1]), *lens = malloc(n * sizeof *lens), *displs = malloc(n * sizeof *displs);
	for (int i = 0, at = 0; i < n; i++) {
		unsigned mix = i * 2654435761u;
		lens[i] = 1 + (mix >> 30);
		displs[i] = at;
		at += lens[i] + 1 + (mix >> 20 & 3);
	}
	long before = peak_kib();
	double start = MPI_Wtime();
	MPI_Datatype type;
	MPI_Type_indexed(n, lens, displs, MPI_DOUBLE, &type);
	MPI_Type_commit(&type);
	printf("%f %ld\n", MPI_Wtime() - start, peak_kib() - before);
	return MPI_Finalize();
}
